// Take back the decision on a pair, and restore the links that it replaced or held back.
MERGE (lock:SameasLease {name: 'publishing'}) SET lock.decisions = coalesce(lock.decisions, 0) + 1
WITH lock
MATCH (a) WHERE elementId(a) = $source
MATCH (b) WHERE elementId(b) = $target
WITH a, b, head([(a)-[r:SAME_AS|NOT_SAME_AS]-(b) WHERE r.decisionId IS NOT NULL | r]) AS decided
WITH a, b, decided, decided.decisionId AS id, decided.decidedAt AS at

CALL (decided, id, at) {
  OPTIONAL MATCH ()-[held:MAYBE_SAME_AS {heldBy: id}]->() USING INDEX SEEK held:MAYBE_SAME_AS(heldBy)
  WITH collect(held) AS held
  UNWIND [r IN held + [decided] WHERE r IS NOT NULL] AS r
  WITH r, startNode(r) AS source, endNode(r) AS target
  // A link that may contradict a later decision comes back only for review.
  WITH r, source, target, properties(r) AS was, any(node IN [source, target] WHERE EXISTS {
    (node)-[later:SAME_AS|NOT_SAME_AS]-() WHERE later.decidedAt > at
  }) AS doubtful
  DELETE r
  WITH source, target, was, CASE WHEN doubtful THEN 'MAYBE_SAME_AS' ELSE was.undoType END AS type
  WHERE was.undoType IS NOT NULL
  CREATE (source)-[link:$(type)]->(target)
  SET link = was
  SET link += {
    confidence: coalesce(was.undoConfidence, was.confidence), conflict: was.undoConflict,
    decision: null, decisionId: null, decidedBy: null, decidedAt: null, heldBy: null,
    undoType: null, undoConfidence: null, undoConflict: null
  }
}

RETURN
  CASE WHEN id IS NULL THEN 'refused: there is no decision on this pair' ELSE 'undone' END AS outcome,
  head([(a)-[r:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS]-(b) | r]) AS link
