// Links are found by their ends, because a decision replaces a link and ids are reused.
UNWIND range(0, size($start) - 1) AS i
MATCH (a) WHERE elementId(a) = $start[i]
MATCH (b) WHERE elementId(b) = $end[i]
MATCH (a)-[r:SAME_AS|MAYBE_SAME_AS]->(b)
WHERE r.alignment = $alignment AND r.sourceKey IS NOT NULL AND r.decisionId IS NULL
DELETE r
