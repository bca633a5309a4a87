// The relationships of a node and of its twins. `via` is the twin that has the relationship.
MATCH (n) WHERE elementId(n) = $node
MATCH (n)-[:SAME_AS*0..]-(via)
WITH DISTINCT via
MATCH (via)-[relationship:!(SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS)]-(node)
RETURN node, type(relationship) AS type, startNode(relationship) = via AS outgoing, via, relationship
