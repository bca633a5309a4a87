// Columns in, links out. A pair that someone linked or decided since the plan was made is skipped,
// and so is one whose element ids no longer belong to its keys.
UNWIND range(0, size($start) - 1) AS i
MATCH (a) WHERE elementId(a) = $start[i]
MATCH (b) WHERE elementId(b) = $end[i]
WITH i, a, b
WHERE CASE WHEN $loaded
  THEN [a.graph, a.key, b.graph, b.key] = [$sourceGraph, $sourceKey[i], $targetGraph, $targetKey[i]]
    AND a:SameasEntity AND b:SameasEntity
  ELSE true END
  AND NOT (a)-[:SAME_AS|NOT_SAME_AS|%{type}]-(b)
CREATE (a)-[:%{type} {
  alignment: $alignment,
  sourceGraph: $sourceGraph, sourceKey: $sourceKey[i],
  targetGraph: $targetGraph, targetKey: $targetKey[i],
  runId: $runId[i],
  method: $method[i],
  confidence: $confidence[i],
  consistency: $consistency[i],
  verification: $verification[i],
  verificationScore: $verificationScore[i],
  replaced: $replaced[i],
  nameEvidence: $nameEvidence[i],
  neighborEvidence: $neighborEvidence[i],
  attributeEvidence: $attributeEvidence[i],
  runnersUp: $runnersUp[i],
  runnersUpConfidence: $runnersUpConfidence[i],
  conflict: $conflict[i]
}]->(b)
