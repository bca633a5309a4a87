// A scan, since sameas adds no index to a user's labels.
MATCH (n:%{labels}) WHERE toStringOrNull(n[$property]) IN $keys RETURN elementId(n) AS id
