// Some of the user's nodes, as columns. Long lists of numbers are embeddings, and stay here.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id
WITH id, n, [
  key IN keys(n)
  WHERE CASE
    // Neo4j 5.26 does not take a stored array for a LIST<INTEGER | FLOAT>.
    WHEN n[key] IS :: LIST<FLOAT> OR n[key] IS :: LIST<INTEGER> THEN size(n[key]) < 8
    ELSE true
  END
] AS kept
RETURN
  collect(id) AS ids,
  collect(labels(n)) AS labels,
  collect(kept) AS properties,
  collect([key IN kept | n[key]]) AS values
