MATCH (t:SameasTable {alignment: $alignment, runId: $runId, name: $name})
RETURN t.parquet AS parquet ORDER BY t.part
