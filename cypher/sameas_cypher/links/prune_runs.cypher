// Forget all but the newest runs, and the tables of runs that were cut off before they counted.
CALL () {
  MATCH (a:SameasAlignment {name: $alignment}) SET a.keepRuns = coalesce($keep, a.keepRuns, 10)
  WITH a
  MATCH (r:SameasRun {alignment: $alignment})
  WITH a, r ORDER BY r.storedAt DESC
  WITH a.keepRuns AS keep, collect(r) AS runs
  FOREACH (r IN runs[keep..] | DELETE r)
}
MATCH (t:SameasTable {alignment: $alignment}) WHERE NOT EXISTS { (:SameasRun {id: t.runId}) }
DELETE t
