# Two images, both built from the root of the repository:
#   docker build -f docker/Dockerfile --target worker .
#   docker build -f docker/Dockerfile --target neo4j .
ARG NEO4J_TAG=5.26.30-community

FROM python:3.12-slim AS worker
# The CPU build of torch is gigabytes smaller. For a GPU, name its CUDA version, such as cu130.
ARG TORCH_BACKEND=cpu
COPY . /source
RUN pip install --no-cache-dir uv \
    && uv pip install --system --no-cache --compile-bytecode --torch-backend "$TORCH_BACKEND" /source \
    && useradd --create-home sameas
USER sameas
WORKDIR /home/sameas
ENV HF_HUB_DISABLE_TELEMETRY=1
ENTRYPOINT ["sameas"]
CMD ["sync", "/config/sync.toml"]

FROM worker AS procedures
RUN sameas server jar /tmp

FROM neo4j:${NEO4J_TAG} AS neo4j
COPY --from=procedures --chown=neo4j:neo4j /tmp/sameas-procedures.jar /var/lib/neo4j/plugins/
COPY plugin/sameas/server/no-reports.conf /startup/
COPY --chmod=755 docker/neo4j-entrypoint.sh /startup/
RUN (echo && cat /startup/no-reports.conf) >> /var/lib/neo4j/conf/neo4j.conf
USER neo4j
ENTRYPOINT ["tini", "-g", "--", "/startup/neo4j-entrypoint.sh", "/startup/docker-entrypoint.sh"]
CMD ["neo4j"]
HEALTHCHECK --interval=5s --start-period=5m CMD ["bash", "-c", "< /dev/tcp/127.0.0.1/7687"]
