# From the top of the repository: docker build -f deploy/Dockerfile -t unoref .

FROM debian:12 AS package
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12-slim
# The bots' toolchains, a line each: C++, Go, Java, Python and TypeScript.
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      g++ pkg-config libgrpc++-dev libprotobuf-dev libutf8proc-dev \
      golang-go golang-google-grpc-dev golang-github-golang-protobuf-1-5-dev \
      default-jdk-headless libgrpc-java libguava-java libnetty-java libperfmark-java libprotobuf-java \
      python3-grpcio python3-protobuf python3-numpy \
      nodejs \
    && rm -rf /var/lib/apt/lists/*

# This leaves out PostgreSQL, so `serve` needs --database.
COPY --from=package /src/build/packages/unoref_*.deb /tmp/
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      /tmp/unoref_*.deb ca-certificates \
    && rm -rf /tmp/unoref_*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/unoref unoref

# A number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /var/lib/unoref
EXPOSE 8107 8108
ENTRYPOINT ["unoref"]
CMD ["--help"]
