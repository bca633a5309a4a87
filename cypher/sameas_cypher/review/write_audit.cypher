// An alignment keeps its latest sample. The answers are ordinary decisions, on the links.
MERGE (a:SameasAudit {alignment: $audit.alignment}) SET a = $audit
