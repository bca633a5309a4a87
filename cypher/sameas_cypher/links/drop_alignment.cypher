MATCH (n:SameasRun|SameasTable|SameasRelationMatch|SameasAudit) WHERE n.alignment = $alignment
DELETE n
WITH count(*) AS deleted
MATCH (a:SameasAlignment {name: $alignment}) DELETE a
