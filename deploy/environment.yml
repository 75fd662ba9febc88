# All that `./dev` needs where apt cannot serve. See docs/installing.md.
name: unoref
channels: [conda-forge, nodefaults]
dependencies:
  # To build.
  - gxx=15
  - binutils
  - cmake=4
  - ninja
  - pkg-config
  - esbuild
  - cli11=2
  - eigen=5
  - libarchive=3
  - libgrpc=1.83
  - libmicrohttpd=1
  - libpqxx=8
  - libprotobuf=7.35
  - libseccomp=2
  - libsodium=1
  - libutf8proc=2
  - nlohmann_json=3
  - prometheus-cpp=1
  - tomlplusplus=3
  - zlib
  # To run the sandbox, a server, and bots in Python and TypeScript.
  - bubblewrap
  - postgresql=18
  - python>=3.11
  - grpcio=1.83
  - protobuf=7
  - numpy=2
  - nodejs=24
  # To test.
  - benchmark=1
  - cryptography
  - git
  - gmock=1
  - openssl
  - pytest
  # To test the pages: Firefox, and what it expects of a desktop.
  - firefox
  - alsa-lib
  - dbus
  - gtk3
  - xorg-libxtst
