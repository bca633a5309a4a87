MATCH (city:SameasEntity {graph: '$graph', name: 'Vienna'})
CALL sameas.matches(city) YIELD node, confidence
RETURN node.name AS name, node.graph AS graph, round(confidence, 3) AS confidence
