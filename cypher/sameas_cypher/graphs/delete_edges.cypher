UNWIND range(0, size($heads) - 1) AS i
MATCH (a:SameasEntity {graph: $graph, key: $heads[i]})
WITH a, $types[i] AS types, $tails[i] AS tails
UNWIND range(0, size(tails) - 1) AS j
MATCH (b:SameasEntity {graph: $graph, key: tails[j]})
// Finding both ends first keeps a hub from being expanded once for each of its edges.
WITH DISTINCT a, b, types[j] AS type
MATCH (a)-[r]->(b) WHERE type(r) = type AND r.loaded
DELETE r
