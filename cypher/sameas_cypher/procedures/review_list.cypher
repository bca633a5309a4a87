// The pairs that wait for a decision, likeliest first. The index gives each alignment's order.
MATCH (a:SameasAlignment) WHERE a.name > ''
WITH a.name AS alignment
WHERE all(name IN [$source, $target] WHERE name IS NULL OR name IN [a.source, a.target])
CALL (alignment) {
  MATCH ()-[link:MAYBE_SAME_AS]->() USING INDEX SEEK link:MAYBE_SAME_AS(alignment, confidence)
  WHERE link.alignment = alignment AND link.confidence >= 0
    AND coalesce(link.conflict, '') <> 'another partner was accepted'
  RETURN link ORDER BY link.alignment DESC, link.confidence DESC LIMIT $limit
}
RETURN
  startNode(link) AS source,
  endNode(link) AS target,
  link.confidence AS confidence,
  link.conflict AS conflict,
  alignment,
  link
ORDER BY confidence DESC LIMIT $limit
