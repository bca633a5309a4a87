MATCH (s:SameasStore) RETURN max(s.format) AS format
