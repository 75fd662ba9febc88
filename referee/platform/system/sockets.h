#pragma once

#include <chrono>
#include <string>

#include "absl/status/statusor.h"
#include "referee/platform/system/address.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {

// Where an agent serves: the path of a Unix socket, or else a host.
struct Address {
  static Address Loopback(int port) { return {.host = {"127.0.0.1", port}}; }
  auto operator<=>(const Address&) const = default;

  std::string path = {};
  HostAndPort host = {};
  bool tls = false;
};

// What to dial: an address, or else a socket that is connected.
struct Target {
  Address address = {};
  Descriptor socket = {};
};

// A bare connection, which is not valid if nothing accepts it in time.
Descriptor ConnectTo(
    const Address& address,
    std::chrono::milliseconds patience = std::chrono::milliseconds(1));

absl::StatusOr<Descriptor> ListenAt(const std::string& path);

// Not valid if the port is taken or the host is not this machine. A port of 0
// is replaced by the free one that it got.
Descriptor ListenOn(HostAndPort& address);

// While its socket is open, the kernel gives this port of 127.0.0.1 to nobody
// else, yet a server that sets SO_REUSEADDR, as every gRPC server does, may
// listen on it.
struct ReservedPort {
  Descriptor socket;
  int number = 0;
};

absl::StatusOr<ReservedPort> ReservePort();

}  // namespace unoref
