// Takes the write lock before it reads, so the revision holds until the commit.
MATCH (g:SameasGraph {name: $graph})
SET g.name = g.name
RETURN g.revision AS revision
