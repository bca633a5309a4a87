// From here on the run counts: if its publish is cut off, the next command finishes it.
MERGE (a:SameasAlignment {name: $run.alignment})
ON CREATE SET a.source = $run.source, a.target = $run.target, a.manyToOne = false, a.current = ''
SET a.pending = $run.id, a.digest = $digest
MERGE (r:SameasRun {id: $run.id})
ON CREATE SET r += $run, r.storedAt = datetime.realtime()
