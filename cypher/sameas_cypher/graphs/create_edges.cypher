// Heads and tails are positions in $keys, so that each node is looked up only once.
UNWIND range(0, size($keys) - 1) AS position
OPTIONAL MATCH (n:SameasEntity {graph: $graph, key: $keys[position]})
WITH n ORDER BY position
WITH collect([n]) AS nodes // In a list of its own, a missing node keeps its place.
UNWIND range(0, size($types) - 1) AS i
WITH nodes[$heads[i]][0] AS a, $types[i] AS type, nodes[$tails[i]][0] AS b
WHERE a IS NOT NULL AND b IS NOT NULL
CREATE (a)-[:$(type) {loaded: true}]->(b)
