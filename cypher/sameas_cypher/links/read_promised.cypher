// The nodes that a person has linked to an entity which is missing from $graph for now.
MATCH (retired:SameasRetired) WHERE retired.graph = $graph AND retired.key IS NOT NULL
MATCH (retired)-[link:SAME_AS]-(node) WHERE link.decisionId IS NOT NULL OR link.sourceKey IS NULL
RETURN collect(elementId(node)) AS ids
