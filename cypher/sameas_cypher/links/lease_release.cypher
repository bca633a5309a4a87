MATCH (l:SameasLease {name: $name}) SET l.touched = timestamp()
WITH l WHERE l.token = $token
REMOVE l.token, l.host, l.pid, l.expires
