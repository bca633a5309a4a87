UNWIND range(0, size($types) - 1) AS i
MATCH (a:SameasEntity {graph: $graph, key: $keys[$heads[i]]})
MATCH (b:SameasEntity {graph: $graph, key: $keys[$tails[i]]})
// Finding both ends first keeps a hub from being expanded once for each of its edges.
WITH DISTINCT a, b, $types[i] AS type
MATCH (a)-[r]->(b) WHERE type(r) = type AND r.loaded
DELETE r
