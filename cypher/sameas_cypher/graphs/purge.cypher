// Retired nodes that hold no relationship, nothing that a user has added, and no undo.
OPTIONAL MATCH (g:SameasGraph {name: $graph, writing: true}) WHERE g.entities IS NOT NULL
WITH g WHERE g IS NULL
MATCH (n:SameasRetired)
WHERE n.graph = $graph AND n.key IS NOT NULL
  AND NOT EXISTS { (n)--() }
  AND size(labels(n)) = 1
  AND all(property IN keys(n) WHERE property IN ['graph', 'key', 'name'])
WITH n LIMIT $limit
DELETE n
RETURN count(*) AS deleted
