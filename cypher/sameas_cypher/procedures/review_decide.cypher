// Accept or reject a pair. What this changes is marked, so that review_undo can put it back.
// The lock makes a decision and a batch of a publish take turns.
MERGE (lock:SameasLease {name: 'publishing'}) SET lock.touched = timestamp()
WITH lock
MATCH (a) WHERE elementId(a) = $source
MATCH (b) WHERE elementId(b) = $target
WITH a, b, [(a)-[r:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS]-(b) | r] AS links
WITH a, b,
  head([r IN links WHERE coalesce(r.decisionId, r.sourceKey) IS NOT NULL]) AS old,
  head([r IN links WHERE coalesce(r.decisionId, r.sourceKey) IS NULL AND NOT r:MAYBE_SAME_AS]) AS own
WITH a, b, old, own, coalesce(old.decisionId, randomUUID()) AS id,
  CASE
    WHEN a = b THEN 'refused: these are one node'
    WHEN own IS NOT NULL AND (own:SAME_AS) <> ($decision = 'accepted')
      THEN 'refused: a user made the link between these nodes, and sameas never changes it'
    WHEN own IS NOT NULL OR old.decision = $decision THEN 'unchanged'
    ELSE $decision
  END AS outcome

CALL (a, b, old, id, outcome) {
  WITH * WHERE outcome = $decision
  WITH coalesce(startNode(old), a) AS source, coalesce(endNode(old), b) AS target,
    CASE outcome WHEN 'accepted' THEN 'SAME_AS' ELSE 'NOT_SAME_AS' END AS type,
    CASE
      WHEN old IS NULL THEN {method: 'review'}
      WHEN old.decision IS NOT NULL THEN properties(old)
      ELSE old {.*, undoType: type(old), undoConfidence: old.confidence, undoConflict: old.conflict}
    END AS kept
  CREATE (source)-[link:$(type)]->(target)
  SET link = kept
  SET link += {
    decision: outcome, decisionId: id, decidedBy: $by, decidedAt: datetime(),
    confidence: CASE outcome WHEN 'accepted' THEN 1.0 ELSE 0.0 END, conflict: null, heldBy: null
  }
  DELETE old
}

// After a change of mind, what the earlier decision held back is open to review again.
CALL (id, outcome) {
  MATCH ()-[held:MAYBE_SAME_AS {heldBy: id}]->() WHERE outcome = $decision
  REMOVE held.conflict
}

CALL (a, b, id, outcome) {
  CALL (a, b, outcome) {
    // An accepted pair displaces the other partners that runs proposed in the same graph.
    UNWIND CASE outcome WHEN 'accepted' THEN [[a, b], [b, a]] ELSE [] END AS ends
    WITH ends[0] AS node, ends[1] AS partner
    MATCH (node)-[r:SAME_AS|MAYBE_SAME_AS]-()
    WHERE r.decisionId IS NULL AND r.sourceGraph <> r.targetGraph
      AND coalesce(r.conflict, '') <> 'another partner was accepted'
    WITH r, partner, startNode(r) = node AS forward
    MATCH (alignment:SameasAlignment {name: r.alignment})
    MATCH (g:SameasGraph {name: CASE WHEN forward THEN r.targetGraph ELSE r.sourceGraph END})
    WHERE (forward OR NOT alignment.manyToOne) AND CASE
      WHEN 'SameasEntity' IN labels(partner) THEN partner.graph = g.name
      ELSE any(label IN labels(partner) WHERE label IN g.labels)
    END
    RETURN r, 'another partner was accepted' AS conflict
    UNION
    // A chain that joins a rejected pair loses its weakest link.
    WITH * WHERE outcome = 'rejected'
    MATCH chain = allShortestPaths((a)-[:SAME_AS*..8]-(b))
    WITH [r IN relationships(chain) WHERE r.decisionId IS NULL AND r.sourceKey IS NOT NULL] AS made
    WHERE made <> []
    RETURN
      reduce(w = made[0], r IN made | CASE WHEN r.confidence < w.confidence THEN r ELSE w END) AS r,
      'crosses a rejection' AS conflict
  }
  WITH r, conflict, startNode(r) AS source, endNode(r) AS target
  CREATE (source)-[held:MAYBE_SAME_AS]->(target)
  SET held = r {.*, conflict, heldBy: id, undoType: type(r), undoConflict: r.conflict}
  DELETE r
}

RETURN outcome, head([(a)-[r:SAME_AS|NOT_SAME_AS]-(b) | r]) AS link
