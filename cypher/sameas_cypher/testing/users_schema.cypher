SHOW %{kind} YIELD name, type
WHERE type <> 'LOOKUP' AND NOT toLower(name) STARTS WITH 'sameas'
RETURN name
