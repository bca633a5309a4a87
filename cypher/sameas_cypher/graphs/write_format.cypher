MERGE (s:SameasStore {name: 'sameas'}) ON CREATE SET s.format = $format
