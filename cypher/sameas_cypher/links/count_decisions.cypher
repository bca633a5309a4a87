OPTIONAL MATCH (lock:SameasLease {name: 'publishing'}) RETURN coalesce(lock.decisions, 0) AS decisions
