UNWIND $links AS link
MATCH (a)-[r]->(b) WHERE elementId(r) = link.id
WITH r WHERE elementId(a) = link.start AND elementId(b) = link.end
  AND r:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS AND coalesce(r.decisionId, r.sourceKey) IS NOT NULL
DELETE r
