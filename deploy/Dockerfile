# From the top of the repository: docker build -f deploy/Dockerfile -t unoref .

# Debian 12 or 13.
ARG BASE=debian:12

FROM $BASE AS package
WORKDIR /src
COPY . .
RUN ./dev package

FROM $BASE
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
RUN useradd --uid 10001 --user-group --home-dir /var/lib/unoref unoref \
    && install -d -o unoref -g unoref -m 700 /var/lib/unoref \
    && apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      /tmp/unoref_*.deb ca-certificates systemd-standalone-sysusers \
    && rm -rf /tmp/unoref_*.deb /var/lib/apt/lists/*

# A number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /var/lib/unoref
EXPOSE 8107 8108
ENTRYPOINT ["unoref"]
CMD ["--help"]
