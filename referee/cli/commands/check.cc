#include "referee/check/check.h"

#include <sys/stat.h>

#include <iostream>

#include "absl/strings/str_format.h"
#include "referee/cli/command.h"
#include "referee/cli/entrants.h"
#include "referee/cli/settings.h"
#include "referee/sandbox/sandbox.h"
#include "referee/system/files.h"
#include "referee/worker/agent_cache.h"

namespace unoref {
namespace {

// Takes a folder through all that a server does to it before the check.
absl::StatusOr<Spec> BuildAsSubmitted(const Spec& spec,
                                      const std::filesystem::path& scratch) {
  RETURN_IF_ERROR(CheckSandbox());
  ASSIGN_OR_RETURN(const std::string upload, PackAgent(spec.directory));
  if (mkdir(scratch.c_str(), 0700) != 0) {
    return SystemError("make", scratch.native());
  }
  if (!spec.build.empty()) std::cerr << "Building " << spec.stem << "\n";
  ASSIGN_OR_RETURN(AgentCache::Built built,
                   AgentCache(scratch).Get(spec.stem, HashUpload(upload),
                                           [&] { return upload; }));
  return std::move(built.spec);
}

absl::StatusOr<int> Check(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Timing timing, ReadTiming(arguments));
  ASSIGN_OR_RETURN(Spec spec, ReadAgent(*arguments.Find("spec"),
                                        arguments.Switch("sandbox")));
  const TemporaryPath scratch("unoref-check-" + RandomId());
  if (spec.sandboxed && spec.is_folder) {
    ASSIGN_OR_RETURN(spec, BuildAsSubmitted(spec, scratch.get()));
  } else {
    RETURN_IF_ERROR(BuildAgents({spec}));
  }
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
