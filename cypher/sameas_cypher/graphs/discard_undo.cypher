MATCH (u:SameasUndo {graph: $graph})
WITH u LIMIT 10
DELETE u
RETURN count(*) AS deleted
