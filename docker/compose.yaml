name: sameas

services:
  neo4j:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: neo4j
    environment:
      # Not NEO4J_PASSWORD, which Neo4j's image would copy into its configuration file.
      SAMEAS_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 characters or more}
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - database:/data
    restart: unless-stopped

  worker:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: worker
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 characters or more}
    volumes:
      - ./sync.toml:/config/sync.toml:ro
      - caches:/home/sameas # The model and the vectors.
    depends_on:
      neo4j:
        condition: service_healthy
    restart: unless-stopped

volumes:
  database:
  caches:
