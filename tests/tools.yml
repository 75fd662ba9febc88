# What `./dev bench`, `./dev lint` and `./dev interop` take from conda-forge.
channels: [conda-forge, nodefaults]
dependencies:
  - buf=1.66
  - docker-compose=5.5
  - etcd=3.4
  - grpcio=1.83
  - grpcurl=1.9
  - gymnasium=1.2
  - kubernetes-server=1.34
  - mypy=2.3
  - numpy=2
  - protobuf=7
  - ruff=0.16
