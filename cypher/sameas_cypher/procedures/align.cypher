// Queue an alignment for the sync worker. A job cannot name a model or a file: the worker's own
// configuration does, so that a database user cannot make the worker open anything.
WITH coalesce($config, {}) AS config
CREATE (job:SameasJob {
  id: randomUUID(), source: $source, target: $target, state: 'queued', queuedAt: datetime(),
  options: keys(config), method: config.method, precision: config.precision,
  manyToOne: config.manyToOne
})
RETURN job.id AS jobId, job.state AS state
