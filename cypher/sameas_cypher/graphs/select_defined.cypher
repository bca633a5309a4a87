MATCH (n:%{labels}) WHERE NOT n:SameasEntity RETURN elementId(n) AS id
