// Jobs that ended are kept for a month.
MATCH (job:SameasJob {id: $id}) SET job += $properties
WITH job
MATCH (old:SameasJob) WHERE old.queuedAt < job.queuedAt - duration('P30D')
  AND old.state IN ['done', 'failed']
DELETE old
