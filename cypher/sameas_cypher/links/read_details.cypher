// What the links with these ids carry. A user's own links may hold anything under these names.
UNWIND $ids AS id
MATCH ()-[r]->() WHERE elementId(r) = id
WITH id, r, CASE WHEN coalesce(r.decisionId, r.sourceKey) IS NULL THEN {method: 'user'} ELSE r END AS ours
RETURN
  id,
  coalesce(ours.confidence, 1.0) AS confidence,
  ours.consistency AS consistency,
  ours.verification AS verification,
  ours.verificationScore AS verification_score,
  ours.replaced AS replaced,
  ours.nameEvidence AS name_evidence,
  ours.neighborEvidence AS neighbour_evidence,
  ours.attributeEvidence AS attribute_evidence,
  ours.method AS method,
  ours.runId AS run_id,
  ours.conflict AS conflict,
  ours.decidedBy AS decided_by,
  toString(ours.decidedAt) AS decided_at
