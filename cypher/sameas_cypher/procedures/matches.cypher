// The nodes that are linked to this one, whichever way the link points.
MATCH (n) WHERE elementId(n) = $node
MATCH (n)-[link:SAME_AS]-(node)
RETURN
  node,
  toFloatOrNull(link.confidence) AS confidence,
  toFloatOrNull(link.consistency) AS consistency,
  toStringOrNull(link.verification) AS verification,
  link.verificationScore AS verificationScore,
  link.replaced AS replaced,
  toStringOrNull(link.method) AS method,
  toStringOrNull(link.alignment) AS alignment,
  toStringOrNull(link.runId) AS runId,
  link.decidedBy AS decidedBy,
  link
ORDER BY confidence DESC
