// Accept or reject a pair. What this changes is marked, so that review_undo can put it back.
// The lock makes a decision and a batch of a publish take turns.
// Planning takes a hundred times as long as deciding, and new statistics cannot improve it.
CYPHER replan=skip
MERGE (lock:SameasLease {name: 'publishing'}) SET lock.decisions = coalesce(lock.decisions, 0) + 1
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
  MATCH ()-[held:MAYBE_SAME_AS {heldBy: id}]->() USING INDEX SEEK held:MAYBE_SAME_AS(heldBy)
  WHERE outcome = $decision
  REMOVE held.conflict
}

// Hold back what contradicts the decision. Each round sees what the one before has cut.
CALL (a, b, id, outcome) {
  UNWIND CASE outcome WHEN $decision THEN range(0, 8) ELSE [] END AS round
  CALL (a, b, id, round) {
    CALL (a, b, round) {
      // An accepted pair displaces the other partners that runs proposed in the same graph.
      WITH * WHERE round = 0 AND $decision = 'accepted'
      UNWIND [[a, b], [b, a]] AS ends
      WITH ends[0] AS node, ends[1] AS partner
      MATCH (node)-[r:SAME_AS|MAYBE_SAME_AS]-()
      WHERE r.decisionId IS NULL AND r.sourceGraph <> r.targetGraph
        AND coalesce(r.conflict, '') <> 'another partner was accepted'
      WITH r, partner, startNode(r) = node AS forward
      MATCH (alignment:SameasAlignment {name: r.alignment})
      MATCH (g:SameasGraph {name: CASE WHEN forward THEN r.targetGraph ELSE r.sourceGraph END})
      WHERE (forward OR NOT alignment.manyToOne) AND CASE
        WHEN partner:SameasEntity THEN partner.graph = g.name
        ELSE any(label IN labels(partner) WHERE label IN g.labels)
      END
      RETURN r, 'another partner was accepted' AS conflict
      UNION ALL
      // The strongest bad chain loses its weakest link. A run does so without these limits.
      WITH * WHERE round > 0
      MATCH (a)-[:SAME_AS*0..]-(node)
      WITH DISTINCT node LIMIT 50
      WITH collect(node) AS nodes, collect(CASE WHEN node:SameasEntity THEN node.graph ELSE head([
        (node)-[r:SAME_AS|MAYBE_SAME_AS]-() WHERE r.sourceGraph IS NOT NULL |
        CASE startNode(r) WHEN node THEN r.sourceGraph ELSE r.targetGraph END
      ] + elementId(node)) END) AS graphs
      UNWIND range(1, size(nodes) - 1) AS i
      UNWIND range(0, i - 1) AS j
      WITH nodes, graphs, nodes[i] AS x, nodes[j] AS y, graphs[i] = graphs[j] AS together
      WITH *, EXISTS { (x)-[:NOT_SAME_AS]-(y) } AS rejected WHERE together OR rejected
      MATCH chain = allShortestPaths((x)-[:SAME_AS*..8]-(y))
      WITH chain, rejected, COUNT {
        UNWIND [k IN range(0, size(nodes) - 1) WHERE nodes[k] IN nodes(chain)] AS k
        RETURN DISTINCT graphs[k]
      } AS crossed
      // Two nodes that one alignment joins by itself are duplicates, or many-to-one.
      WHERE rejected OR crossed > 2
      UNWIND relationships(chain) AS r
      WITH * WHERE r.decisionId IS NULL AND r.sourceKey IS NOT NULL
      WITH * ORDER BY r.confidence
      WITH chain, rejected, collect(r)[0] AS r
      RETURN r,
        CASE WHEN rejected THEN 'crosses a rejection' ELSE 'joins two nodes of one graph' END AS conflict
      ORDER BY r.confidence DESC LIMIT 1
    }
    WITH r, conflict, startNode(r) AS source, endNode(r) AS target
    CREATE (source)-[held:MAYBE_SAME_AS]->(target)
    SET held = r {.*, conflict, heldBy: id, undoType: type(r), undoConflict: r.conflict}
    DELETE r
  }
}

RETURN outcome, head([(a)-[r:SAME_AS|NOT_SAME_AS]-(b) | r]) AS link
