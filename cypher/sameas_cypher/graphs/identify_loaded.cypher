UNWIND $given AS id
MATCH (n) WHERE elementId(n) = id
WITH id, n WHERE 'SameasEntity' IN labels(n) AND n.graph = $graph
RETURN collect(id) AS ids, collect(n.key) AS keys
