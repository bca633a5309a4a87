// The aligned relations of every alignment, or of those that the named graphs take part in.
MATCH (a:SameasAlignment) WHERE a.name > ''
WITH a WHERE all(name IN [$source, $target] WHERE name IS NULL OR name IN [a.source, a.target])
WITH a, coalesce($source <> a.source, false) AS reversed
MATCH (m:SameasRelationMatch {alignment: a.name})
RETURN
  a.name AS alignment,
  CASE WHEN reversed THEN m.target ELSE m.source END AS source,
  CASE WHEN reversed THEN m.source ELSE m.target END AS target,
  m.score AS score
ORDER BY alignment, score DESC, source
