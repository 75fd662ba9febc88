#include "referee/check/check.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "referee/cli/command.h"
#include "referee/cli/entrants.h"
#include "referee/cli/settings.h"

namespace unoref {
namespace {

absl::StatusOr<int> Check(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Timing timing, ReadTiming(arguments));
  ASSIGN_OR_RETURN(const Spec spec, PrepareAgent(*arguments.Find("spec"),
                                                 arguments.Switch("sandbox")));
  const auto say = [](absl::string_view preset, bool ok) {
    std::cerr << absl::StrFormat("%-10s%s\n", preset, ok ? "ok" : "FAILED");
  };
  ASSIGN_OR_RETURN(const CheckReport report, CheckAgent(spec, timing, say));
  const bool json = arguments.Switch("json");
  (json ? std::cerr : std::cout) << report.text;
  if (json) std::cout << Dump(report.json) << "\n";
  return report.ok ? kDone : kCheckFailed;
}

}  // namespace

Command CheckCommand() {
  return {"check",
          "Put every kind of prompt to a bot, and report what it gets wrong",
          {SpecOperand(),
           MoveTimeFlag(),
           StartTimeFlag(),
           SandboxFlag(),
           {"debug", Flag::Type::kSwitch, "",
            "Stop the clock, and show the bot's output"},
           JsonFlag()},
          Check};
}

}  // namespace unoref
