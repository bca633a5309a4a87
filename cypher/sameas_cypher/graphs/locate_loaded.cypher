UNWIND $given AS key
MATCH (n:SameasEntity {graph: $graph, key: key})
RETURN collect(key) AS keys, collect(elementId(n)) AS ids
