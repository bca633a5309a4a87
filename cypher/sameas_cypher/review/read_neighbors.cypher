// A node's neighbours in its own graph: how many, how many of them are linked to a neighbour of
// $other, and a few of the rest. The limit keeps a hub as quick as any other node.
MATCH (n) WHERE elementId(n) = $node
OPTIONAL MATCH (other) WHERE elementId(other) = $other
MATCH (n)-[r:!(SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS)]-(m)
WHERE CASE
  WHEN m:SameasEntity THEN r.loaded AND m.graph = $graph
  ELSE any(label IN labels(m) WHERE label IN $labels)
END
WITH n, other, r, m LIMIT $limit
WITH other, m, collect([type(r), startNode(r) = n]) AS edges
WITH other, m, edges, [
  (m)-[:SAME_AS]-(partner) WHERE CASE
    WHEN partner:SameasEntity THEN partner.graph = $otherGraph
    ELSE any(label IN labels(partner) WHERE label IN $otherLabels)
  END | partner
] AS partners
WITH m, edges, size(partners) > 0 AS linked, any(partner IN partners WHERE EXISTS {
  (partner)-[:!(SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS)]-(other)
}) AS shared
// Those without a link come first, since a reader may see a match that the run did not.
ORDER BY linked, edges[0][0], elementId(m)
RETURN
  count(*) AS neighbors,
  count(CASE WHEN shared THEN 1 END) AS shared,
  sum(size(edges)) = $limit AS cut,
  collect(CASE WHEN NOT shared THEN [elementId(m), edges, linked] END)[..$shown] AS rest
