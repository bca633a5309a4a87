CREATE CONSTRAINT sameas_store IF NOT EXISTS FOR (s:SameasStore) REQUIRE s.name IS UNIQUE;
CREATE CONSTRAINT sameas_graph IF NOT EXISTS FOR (g:SameasGraph) REQUIRE g.name IS UNIQUE;
CREATE CONSTRAINT sameas_graph_lock IF NOT EXISTS
FOR (l:SameasGraphLock) REQUIRE l.graph IS UNIQUE;
CREATE CONSTRAINT sameas_entity IF NOT EXISTS
FOR (n:SameasEntity) REQUIRE (n.graph, n.key) IS UNIQUE;
CREATE CONSTRAINT sameas_retired IF NOT EXISTS
FOR (n:SameasRetired) REQUIRE (n.graph, n.key) IS UNIQUE
