UNWIND range(0, size($heads) - 1) AS i
MATCH (a:SameasEntity {graph: $graph, key: $heads[i]})
WITH a, $types[i] AS types, $tails[i] AS tails
UNWIND range(0, size(tails) - 1) AS j
MATCH (b:SameasEntity {graph: $graph, key: tails[j]})
CREATE (a)-[:$(types[j]) {loaded: true}]->(b)
