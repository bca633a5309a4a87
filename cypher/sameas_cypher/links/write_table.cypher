MERGE (t:SameasTable {alignment: $alignment, runId: $runId, name: $name, part: $part})
SET t.parquet = $parquet
