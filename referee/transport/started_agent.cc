#include "referee/transport/started_agent.h"

#include <sys/socket.h>

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "referee/status_macros.h"
#include "referee/transport/local_socket.h"

namespace unoref {
namespace {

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
  if (spec.sandboxed) {
    ASSIGN_OR_RETURN(const Inventory inventory, TakeInventory(spec));
    ASSIGN_OR_RETURN(agent.sandbox_,
                     Sandbox::Start(spec, Job::kRun, inventory, output_fd));
    return agent;
  }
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

std::optional<Target> StartedAgent::FindTarget() {
  if (sandbox_) {
    Descriptor socket = sandbox_->Connect();
    if (socket.valid()) return Target{.socket = std::move(socket)};
  } else if (ConnectToPath(socket_path_).valid()) {
    return Target{UnixTarget(socket_path_)};
  } else if (ConnectToPort(port_).valid()) {
    return Target{absl::StrCat("ipv4:127.0.0.1:", port_)};
  }
  return std::nullopt;
}

}  // namespace unoref
