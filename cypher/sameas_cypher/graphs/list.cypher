MATCH (g:SameasGraph) RETURN properties(g) AS graph ORDER BY g.name
