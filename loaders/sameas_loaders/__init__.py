"""Files to graphs, graphs to Neo4j, and Neo4j to tensors."""
