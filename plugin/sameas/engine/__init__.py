"""The alignment engine. It takes graphs and an encoder, and knows neither Neo4j nor files."""
