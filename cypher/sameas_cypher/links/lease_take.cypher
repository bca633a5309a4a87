// The first SET locks the node, so the test that follows sees the latest holder.
MERGE (l:SameasLease {name: $name}) SET l.touched = timestamp()
WITH l
CALL (l) {
  WITH l WHERE l.token IS NULL OR l.token = $dead OR l.expires < datetime.realtime()
  SET l.token = $token, l.host = $host, l.pid = $pid,
    l.expires = datetime.realtime() + duration({seconds: $seconds})
}
RETURN l.token AS token, l.host AS host, l.pid AS pid
