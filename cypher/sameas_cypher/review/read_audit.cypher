MATCH (a:SameasAudit {alignment: $alignment}) RETURN properties(a) AS audit
