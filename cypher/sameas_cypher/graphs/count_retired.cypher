MATCH (n:SameasRetired) WHERE n.graph = $graph AND n.key IS NOT NULL RETURN count(n) AS retired
