#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace unoref {

struct HostAndPort {
  auto operator<=>(const HostAndPort&) const = default;
  std::string text() const;
  std::string bare_host() const;  // Without the brackets of an IPv6 address.
  bool loopback() const;

  std::string host;
  int port = 0;
};

absl::StatusOr<HostAndPort> ParseHostAndPort(absl::string_view text,
                                             int least_port = 1);

// The same, but port 0 is allowed, and a port alone is on 127.0.0.1.
absl::StatusOr<HostAndPort> ParseListenAddress(absl::string_view text);

}  // namespace unoref
