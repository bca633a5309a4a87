SHOW DATABASE neo4j YIELD currentStatus, statusMessage
WHERE currentStatus <> 'online' AND statusMessage <> ''
RETURN statusMessage
