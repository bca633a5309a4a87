UNWIND range(0, size($labels) - 1) AS i
CREATE (n:SameasEntity:$($labels[i]))
SET n = $properties[i]
