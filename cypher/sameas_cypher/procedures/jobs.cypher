// The latest jobs that sameas.align queued.
MATCH (job:SameasJob) WHERE job.queuedAt > datetime({epochSeconds: 0})
WITH job ORDER BY job.queuedAt DESC LIMIT $limit
RETURN
  job.id AS jobId,
  job.source AS source,
  job.target AS target,
  job.state AS state,
  job.runId AS runId,
  job.error AS error,
  job.queuedAt AS queuedAt
