CREATE CONSTRAINT sameas_audit IF NOT EXISTS FOR (a:SameasAudit) REQUIRE a.alignment IS UNIQUE
