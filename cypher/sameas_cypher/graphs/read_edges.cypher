// The relationships that leave some nodes, as columns. A head is a position in $ids.
UNWIND range(0, size($ids) - 1) AS head
MATCH (n) WHERE elementId(n) = $ids[head]
MATCH (n)-[r]->(m)
WHERE CASE WHEN $loaded THEN r.loaded ELSE NOT r:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS END
RETURN collect(head) AS heads, collect(type(r)) AS types, collect(elementId(m)) AS tails
