// A job that says it is running may belong to a dead worker. Its lease tells.
MATCH (job:SameasJob) WHERE job.state IN ['queued', 'running']
RETURN properties(job) AS job ORDER BY job.queuedAt
