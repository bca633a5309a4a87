MATCH (u:SameasUndo {graph: $graph})
WITH u ORDER BY u.number DESC LIMIT 1
WITH u, CASE WHEN $wanted THEN u.step END AS step
DELETE u
RETURN step
