#include "referee/agents/transport/started_agent.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "referee/platform/status.h"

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
  Program program = static_cast<const Program&>(spec);
  program.environment = ParameterVariables(spec.parameters);
  if (spec.sandboxed) {
    ASSIGN_OR_RETURN(const Inventory inventory, TakeInventory(spec));
    ASSIGN_OR_RETURN(agent.sandbox_,
                     Sandbox::Start(program, Job::kRun, inventory, output_fd));
    return agent;
  }
  ASSIGN_OR_RETURN(agent.port_, ReservePort());

  std::string folder = TemporaryFolder() + "/unoref-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return SystemError("make", folder);
  agent.socket_path_ = folder + "/socket";
  program.environment.push_back("UNOREF_ADDRESS=unix:" + agent.socket_path_);
  program.environment.push_back(
      absl::StrCat("UNOREF_PORT=", agent.port_.number));
  absl::StatusOr<std::unique_ptr<Process>> process =
      Process::Start({.command = UseRuntime(spec) + spec.command,
                      .directory = spec.directory,
                      .output_fd = output_fd,
                      .environment = program.environment,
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
    return std::nullopt;
  }
  for (const Address& address :
       {Address{socket_path_}, Address::Loopback(port_.number)}) {
    if (ConnectTo(address).valid()) return Target{address};
  }
  return std::nullopt;
}

}  // namespace unoref
