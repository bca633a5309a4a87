// The links of a few nodes, seen from each of them.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
MATCH (n)-[r:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS]-(m)
WHERE coalesce(r.conflict, '') <> $displaced
WITH id, r, m, coalesce(r.decisionId, r.sourceKey) IS NOT NULL AS ours
RETURN
  id AS start,
  elementId(m) AS end,
  type(r) AS type,
  CASE WHEN ours THEN r.confidence ELSE 1.0 END AS confidence,
  CASE WHEN ours THEN toString(r.decidedAt) END AS decided_at
