#include "referee/platform/system/address.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"

namespace unoref {

std::string HostAndPort::text() const { return absl::StrCat(host, ":", port); }

std::string HostAndPort::bare_host() const {
  return std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
}

bool HostAndPort::loopback() const {
  return host == "localhost" || host == "[::1]" ||
         (absl::StartsWith(host, "127.") &&
          host.find_first_not_of("0123456789.") == std::string::npos);
}

absl::StatusOr<HostAndPort> ParseHostAndPort(absl::string_view text,
                                             int least_port) {
  const size_t colon = text.rfind(':');
  const absl::string_view host = text.substr(0, colon);
  const bool bracketed =
      absl::StartsWith(host, "[") && absl::EndsWith(host, "]");
  const auto allowed = [&](char c) {
    return absl::ascii_isalnum(c) ||
           absl::StrContains(bracketed ? "[]:." : "-._", c);
  };
  if (colon == absl::string_view::npos || host.empty() ||
      !std::ranges::all_of(host, allowed)) {
    return BadInput(Quoted(text), " is not HOST:PORT");
  }
  ASSIGN_OR_RETURN(
      const int port,
      At("the port", ParseInt(text.substr(colon + 1), least_port, 65535)));
  return HostAndPort{absl::AsciiStrToLower(host), port};
}

absl::StatusOr<HostAndPort> ParseListenAddress(absl::string_view text) {
  const absl::string_view port = absl::StripPrefix(text, ":");
  const bool alone =
      !port.empty() && std::ranges::all_of(port, absl::ascii_isdigit);
  return ParseHostAndPort(
      absl::StrCat(alone ? "127.0.0.1:" : "", alone ? port : text), 0);
}

}  // namespace unoref
