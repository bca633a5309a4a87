MATCH (u:SameasUndo {graph: $graph})
WITH u ORDER BY u.number DESC LIMIT 1
WITH u, u.step AS step
DELETE u
RETURN step
