MATCH (g:SameasGraph {name: $graph}) DELETE g
