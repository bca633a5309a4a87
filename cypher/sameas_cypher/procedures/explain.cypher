// The evidence for each link of a node, or for one pair, which need not be linked.
MATCH (n) WHERE elementId(n) = $node
CALL (n) {
  MATCH (n)-[link:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS]-() WHERE $other IS NULL
  RETURN link, startNode(link) AS source, endNode(link) AS target
  UNION ALL
  MATCH (m) WHERE elementId(m) = $other
  OPTIONAL MATCH (n)-[link:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS]-(m)
  RETURN link, coalesce(startNode(link), n) AS source, coalesce(endNode(link), m) AS target
}
// Neighbours that are linked themselves. The limits keep a hub as quick as any other node.
CALL (source, target) {
  MATCH (source)-[r:!(SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS)]-(x)
  WITH r, x LIMIT 1000
  MATCH (x)-[:SAME_AS]-(y)
  WITH r, x, y LIMIT 2000
  MATCH (y)-[s:!(SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS)]-(target)
  WITH r, x, s, y LIMIT 25
  RETURN collect({
    sourceType: type(r), sourceOutgoing: startNode(r) = source, sourceNeighbor: x,
    targetType: type(s), targetOutgoing: startNode(s) = target, targetNeighbor: y
  }) AS triples
}
RETURN
  source,
  target,
  CASE
    WHEN link:SAME_AS THEN 'linked'
    WHEN link:NOT_SAME_AS THEN 'rejected'
    WHEN link.conflict = 'another partner was accepted' THEN 'unlinked'
    WHEN link:MAYBE_SAME_AS THEN 'review'
    ELSE 'unlinked'
  END AS status,
  toFloatOrNull(link.confidence) AS confidence,
  toFloatOrNull(link.consistency) AS consistency,
  toStringOrNull(link.verification) AS verification,
  link.verificationScore AS verificationScore,
  link.replaced AS replaced,
  {
    names: link.nameEvidence, neighbors: link.neighborEvidence, attributes: link.attributeEvidence
  } AS evidence,
  [
    i IN range(0, size(coalesce(link.runnersUp, [])) - 1) |
    {key: link.runnersUp[i], confidence: link.runnersUpConfidence[i]}
  ] AS runnersUp,
  triples,
  link
ORDER BY confidence DESC
