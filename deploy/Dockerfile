# From the repository's root: docker build -f deploy/Dockerfile -t dixit .
FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/dixit \
    && /opt/dixit/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim
RUN groupadd --gid 10001 dixit \
    && useradd --no-log-init --uid 10001 --gid dixit --create-home --home-dir /var/lib/dixit dixit
COPY --from=build /opt/dixit /opt/dixit
ENV PATH=/opt/dixit/bin:$PATH HOME=/var/lib/dixit DIXIT_HOST=0.0.0.0 DIXIT_PORT=8000
# A container's own address is of no use to anyone invited.
ENV DIXIT_NO_LAN_URL=1
USER 10001:10001
WORKDIR /var/lib/dixit
# With no database URL, the private Postgres is downloaded here and keeps its data here.
VOLUME /var/lib/dixit
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client, os, sys; node = http.client.HTTPConnection('127.0.0.1', int(os.environ['DIXIT_PORT'])); node.request('GET', '/readyz'); sys.exit(node.getresponse().status != 200)"]
ENTRYPOINT ["dixit"]
CMD ["serve"]
