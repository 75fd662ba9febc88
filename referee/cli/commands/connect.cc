#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/text/display.h"
#include "referee/service/client/lend.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<int> Connect(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(Spec spec,
                   PrepareAgent(*arguments.Find("spec"), /*sandbox=*/false));
  if (spec.address && spec.address->tls)
    return BadInput("connect reaches its agent without TLS; give HOST:PORT");
  if (spec.bot != nullptr) {
    const std::string& text = arguments.Text("spec");
    spec.command = "unoref agent " + ShellWord(text.substr(text.find(':') + 1));
    spec.directory = ".";
  }
  const std::string name = ReadAgentName(arguments, spec.stem);
  bool first = true;
  return Lend(
      *client, spec, name, [&](const absl::StatusOr<std::string>& agent) {
        if (!agent.ok()) {
          std::cerr << "Connecting again, since "
                    << Printable(agent.status().message()) << "\n";
          return;
        }
        std::cerr << Printable(*agent) << " is connected, until Ctrl-C\n";
        if (std::exchange(first, false) && arguments.Switch("json")) {
          std::cout << Dump({{"agent", *agent}}) << '\n' << std::flush;
        }
      });
}

}  // namespace

Command ConnectCommand() {
  return {"connect",
          "Lend a server a bot that runs on this machine",
          {SpecOperand(), AgentNameFlag(), ServerFlag(), JsonFlag()},
          Connect};
}

}  // namespace unoref
