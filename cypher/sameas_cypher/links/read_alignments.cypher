MATCH (a:SameasAlignment)
RETURN
  a.name AS name, a.source AS source, a.target AS target,
  a.current AS current, a.pending AS pending, a.digest AS digest
ORDER BY name
