// Counts the leases that are still ours. They stay locked until the transaction ends.
UNWIND $names AS name
MATCH (l:SameasLease {name: name}) SET l.touched = timestamp()
WITH l WHERE l.token = $token
SET l.expires = datetime.realtime() + duration({seconds: $seconds})
RETURN count(l) AS held
