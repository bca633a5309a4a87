MATCH (r:SameasRun {id: $id}) SET r.timings = $timings
