MATCH (a:SameasAlignment {name: $alignment}) SET a.pending = $runId
