// Forget all but the newest runs, and the tables of runs that were cut off before they counted.
CALL () {
  MATCH (r:SameasRun {alignment: $alignment})
  WITH r ORDER BY r.storedAt DESC SKIP $keep
  DELETE r
}
MATCH (t:SameasTable {alignment: $alignment}) WHERE NOT EXISTS { (:SameasRun {id: t.runId}) }
DELETE t
