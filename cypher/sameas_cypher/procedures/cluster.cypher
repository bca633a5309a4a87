// Every node that means the same thing as this one, itself included.
MATCH (n) WHERE elementId(n) = $node
MATCH (n)-[:SAME_AS*0..]-(node)
RETURN DISTINCT node
