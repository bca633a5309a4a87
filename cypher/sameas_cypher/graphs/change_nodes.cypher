UNWIND $nodes AS node
OPTIONAL MATCH (present:SameasEntity {graph: $graph, key: node.key})
OPTIONAL MATCH (retired:SameasRetired {graph: $graph, key: node.key})
WITH node, coalesce(present, retired) AS n
REMOVE n:$(node.lost)
SET n:$(node.gained), n += node.properties
