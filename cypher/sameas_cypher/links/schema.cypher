CREATE CONSTRAINT sameas_alignment IF NOT EXISTS FOR (a:SameasAlignment) REQUIRE a.name IS UNIQUE;
CREATE CONSTRAINT sameas_run IF NOT EXISTS FOR (r:SameasRun) REQUIRE r.id IS UNIQUE;
CREATE CONSTRAINT sameas_lease IF NOT EXISTS FOR (l:SameasLease) REQUIRE l.name IS UNIQUE;
CREATE CONSTRAINT sameas_job IF NOT EXISTS FOR (j:SameasJob) REQUIRE j.id IS UNIQUE;
CREATE INDEX sameas_run_alignment IF NOT EXISTS FOR (r:SameasRun) ON (r.alignment);
CREATE INDEX sameas_table_alignment IF NOT EXISTS FOR (t:SameasTable) ON (t.alignment);
CREATE INDEX sameas_relation_match IF NOT EXISTS FOR (m:SameasRelationMatch) ON (m.alignment);
CREATE INDEX sameas_job_time IF NOT EXISTS FOR (j:SameasJob) ON (j.queuedAt);
CREATE INDEX sameas_review_order IF NOT EXISTS
FOR ()-[r:MAYBE_SAME_AS]-() ON (r.alignment, r.confidence);
CREATE INDEX sameas_review_held IF NOT EXISTS FOR ()-[r:MAYBE_SAME_AS]-() ON (r.heldBy)
