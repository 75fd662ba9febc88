#include "unoref/agent.h"

#include <cstdlib>
#include <thread>

#include "absl/strings/strip.h"
#include "referee/cli/flags/command.h"
#include "referee/game/bots/bots.h"
#include "referee/platform/text/parse.h"
#include "referee/play/wire/convert.h"

namespace unoref {
namespace {

absl::StatusOr<int> ServeBot(const Arguments& arguments) {
  const std::string name(absl::StripPrefix(arguments.Text("name"), "builtin:"));
  ASSIGN_OR_RETURN(const auto bot, FindBot(name));
  ASSIGN_OR_RETURN(const auto delay,
                   arguments.Read("delay", "0s", ParseDuration));
  if (!arguments.Has("listen") && std::getenv("UNOREF_ADDRESS") == nullptr) {
    return BadInput(
        "there is no $UNOREF_ADDRESS to serve on; give one, such as ",
        "--listen 127.0.0.1:50051");
  }
  const auto decide = [&](const sdk::Decision& decision) -> sdk::Answer {
    std::this_thread::sleep_for(delay);
    sdk::Action action;
    const absl::StatusOr<OwnedView> view = FromWire(decision);
    if (!view.ok()) return {action, std::string(view.status().message())};
    ToWire(bot(view->view(), decision.seed()), action);
    return action;
  };
  return sdk::Serve(decide,
                    {.name = name, .address = arguments.Text("listen")});
}

}  // namespace

Command AgentCommand() {
  return {"agent",
          "Serve a built-in bot over gRPC",
          {{"name", Flag::Type::kOperand, "NAME",
            "random, careful, search or expert"},
           {"listen", Flag::Type::kText, "ADDRESS", "HOST:PORT or unix:PATH",
            "$UNOREF_ADDRESS"},
           {"delay", Flag::Type::kText, "TIME",
            "The time to think over each decision", "0s"}},
          ServeBot};
}

}  // namespace unoref
