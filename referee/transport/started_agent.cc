#include "referee/transport/started_agent.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace unoref {
namespace {

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET,
          .sin_port = htons(port),
          .sin_addr = {htonl(INADDR_LOOPBACK)},
          .sin_zero = {}};
}

template <typename Address>
bool IsListening(int family, const Address& address) {
  const Descriptor probe(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  // A listener whose backlog is full would otherwise block the referee.
  const timeval patience = {.tv_sec = 0, .tv_usec = 1000};
  setsockopt(probe.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  return connect(probe.get(), reinterpret_cast<const sockaddr*>(&address),
                 sizeof address) == 0;
}

// $TMPDIR, if it leaves room in a socket's path and needs no quoting in a URI.
std::string TemporaryFolder() {
  const char* variable = std::getenv("TMPDIR");
  const std::string path = variable == nullptr ? "" : variable;
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("/-_.", c);
  };
  const bool usable = absl::StartsWith(path, "/") && path.size() <= 80 &&
                      std::ranges::all_of(path, plain) &&
                      access(path.c_str(), W_OK) == 0;
  return usable ? path : "/tmp";
}

}  // namespace

absl::StatusOr<StartedAgent> StartedAgent::Start(const Spec& spec,
                                                 int output_fd) {
  StartedAgent agent;
  // While this socket is bound, the kernel gives the port to nobody else, yet a
  // server that sets SO_REUSEADDR, as every gRPC server does, may listen on it.
  agent.port_reservation_ =
      Descriptor(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int fd = agent.port_reservation_.get();
  const int on = 1;
  sockaddr_in address = Loopback(0);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(fd, generic, size) != 0 || getsockname(fd, generic, &size) != 0 ||
      setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0) {
    return SystemError("reserve", "a port on 127.0.0.1");
  }
  agent.port_ = ntohs(address.sin_port);

  std::string folder = TemporaryFolder() + "/unoref-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return SystemError("make", folder);
  agent.socket_path_ = folder + "/socket";
  absl::StatusOr<std::unique_ptr<Process>> process = Process::Start(
      {.command = spec.command,
       .directory = spec.directory,
       .output_fd = output_fd,
       .environment = {"UNOREF_ADDRESS=unix:" + agent.socket_path_,
                       absl::StrCat("UNOREF_PORT=", agent.port_)},
       .scratch_folder = folder});
  if (!process.ok()) {
    rmdir(folder.c_str());
    return process.status();
  }
  agent.process_ = *std::move(process);
  return agent;
}

std::optional<std::string> StartedAgent::FindTarget() const {
  sockaddr_un local = {.sun_family = AF_UNIX, .sun_path = {}};
  socket_path_.copy(local.sun_path, sizeof local.sun_path - 1);
  if (IsListening(AF_UNIX, local)) return UnixTarget(socket_path_);
  if (IsListening(AF_INET, Loopback(port_))) {
    return absl::StrCat("ipv4:127.0.0.1:", port_);
  }
  return std::nullopt;
}

}  // namespace unoref
