// Hold another alignment's links back for review, or let them through again.
UNWIND $links AS link
MATCH (a) WHERE elementId(a) = link.start
MATCH (b) WHERE elementId(b) = link.end
MATCH (a)-[old:SAME_AS|MAYBE_SAME_AS]->(b) WHERE old.runId = link.runId AND old.decisionId IS NULL
CREATE (a)-[new:$(link.type)]->(b)
SET new = old {.*, conflict: link.conflict, heldBy: null, undoType: null, undoConflict: null}
DELETE old
