#include "referee/check/check.h"

#include <sys/stat.h>

#include <iostream>

#include "absl/strings/str_format.h"
#include "referee/agents/sandbox/sandbox.h"
#include "referee/agents/source/build_cache.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/settings.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/random.h"
#include "referee/play/tournament/names.h"

namespace unoref {
namespace {

// Takes a folder or an archive through all that a server does to it.
absl::StatusOr<Spec> BuildAsSubmitted(const std::string& path,
                                      const std::string& name,
                                      const std::filesystem::path& scratch) {
  RETURN_IF_ERROR(CheckSandbox());
  ASSIGN_OR_RETURN(std::string upload, PackAgent(path));
  if (mkdir(scratch.c_str(), 0700) != 0) {
    return SystemError("make", scratch.native());
  }
  std::cerr << "Building " << name << " as a server would\n";
  const std::string hash = HashUpload(upload);
  ASSIGN_OR_RETURN(
      BuildCache::Built built,
      BuildCache(scratch).Get(name, hash, [&] { return std::move(upload); }));
  return std::move(built.spec);
}

absl::StatusOr<Spec> Prepare(const Value& value, bool sandbox,
                             const std::filesystem::path& scratch) {
  const std::filesystem::path path = value.text;
  if (std::error_code error; sandbox && is_regular_file(path, error)) {
    return BuildAsSubmitted(path, ToAgentName(path.stem().native()), scratch);
  }
  ASSIGN_OR_RETURN(Spec spec, ReadAgent(value, sandbox));
  if (sandbox && spec.is_folder) {
    return BuildAsSubmitted(spec.directory, spec.stem, scratch);
  }
  RETURN_IF_ERROR(BuildAgents({spec}));
  return spec;
}

absl::StatusOr<int> Check(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Timing timing, ReadTiming(arguments));
  const TemporaryPath scratch("unoref-check-" + RandomId());
  ASSIGN_OR_RETURN(const Spec spec,
                   Prepare(*arguments.Find("spec"), arguments.Switch("sandbox"),
                           scratch.get()));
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
