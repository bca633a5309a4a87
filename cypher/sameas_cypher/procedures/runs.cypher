// The kept runs, newest first, of every alignment or of those that the named graphs take part in.
MATCH (r:SameasRun) WHERE r.alignment > ''
WITH r WHERE all(name IN [$source, $target] WHERE name IS NULL OR name IN [r.source, r.target])
RETURN
  r.id AS runId,
  r.alignment AS alignment,
  r.source AS source,
  r.target AS target,
  r.state AS state,
  r.method AS method,
  r.model AS model,
  r.linked AS linked,
  r.review AS review,
  r.startedAt AS startedAt,
  properties(r) AS details
ORDER BY r.storedAt DESC
