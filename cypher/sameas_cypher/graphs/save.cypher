MERGE (g:SameasGraph {name: $graph}) SET g += $properties
