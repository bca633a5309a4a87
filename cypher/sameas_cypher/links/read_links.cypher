// Every link in the database. Only a link that a run wrote has a sourceKey, and one that
// a person made or decided has no runId here. A retired node counts as part of no graph.
MATCH (a)-[r:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS]->(b)
WITH a, r, b, r.sourceKey IS NOT NULL AND r.decisionId IS NULL AS proposed
WHERE NOT (proposed AND $peopleOnly)
RETURN
  elementId(r) AS id,
  type(r) AS type,
  elementId(a) AS start,
  elementId(b) AS end,
  CASE WHEN a:SameasEntity THEN a.graph WHEN NOT a:SameasRetired THEN r.sourceGraph END AS sourceGraph,
  CASE WHEN b:SameasEntity THEN b.graph WHEN NOT b:SameasRetired THEN r.targetGraph END AS targetGraph,
  CASE WHEN r.sourceKey IS NOT NULL THEN r.alignment END AS alignment,
  CASE WHEN proposed THEN r.runId END AS runId,
  CASE WHEN proposed THEN r.sourceKey END AS sourceKey,
  CASE WHEN proposed THEN r.targetKey END AS targetKey,
  CASE WHEN proposed THEN r.confidence END AS confidence,
  CASE WHEN proposed THEN r.conflict END AS conflict
