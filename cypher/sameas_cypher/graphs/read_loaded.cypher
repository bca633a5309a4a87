// One page of a loaded graph, as columns. The index gives the order, so paging sorts nothing.
MATCH (n:%{label})
WHERE n.graph = $graph AND n.key >= $start
WITH n ORDER BY n.graph, n.key LIMIT $limit
RETURN
  collect(elementId(n)) AS ids,
  collect(labels(n)) AS labels,
  collect(properties(n)) AS properties
