// Make a run the current one. An empty $runId is the time before the first run.
MATCH (a:SameasAlignment {name: $alignment})
OPTIONAL MATCH (run:SameasRun {id: $runId})
SET a += CASE WHEN run IS NULL THEN {} ELSE run {.source, .target, .manyToOne} END
SET a.current = $runId, a.pending = null
WITH run
CALL (run) {
  MATCH (r:SameasRun {alignment: $alignment})
  SET r.state = CASE
    WHEN r = run THEN 'current'
    WHEN run IS NULL OR r.storedAt > run.storedAt OR r.state = 'rolled back' THEN 'rolled back'
    ELSE 'replaced'
  END
}
CALL () {
  MATCH (m:SameasRelationMatch {alignment: $alignment}) DELETE m
}
UNWIND $relations AS relation
CREATE (:SameasRelationMatch {
  alignment: $alignment, source: relation.source, target: relation.target, score: relation.score
})
