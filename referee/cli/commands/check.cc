#include "referee/check/check.h"

#include <sys/stat.h>

#include <iostream>

#include "absl/strings/str_format.h"
#include "referee/agents/sandbox/sandbox.h"
#include "referee/agents/source/build_cache.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/resources.h"
#include "referee/cli/local/settings.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/random.h"
#include "referee/play/tournament/names.h"

namespace unoref {
namespace {

// Takes a folder or an archive through all that a server does to it.
absl::StatusOr<Spec> BuildAsSubmitted(const std::string& path,
                                      const std::string& name,
                                      const Resources& resources,
                                      const std::filesystem::path& scratch) {
  RETURN_IF_ERROR(CheckSandbox());
  ASSIGN_OR_RETURN(std::string upload,
                   PackAgent(path, resources.upload_mebibytes));
  if (mkdir(scratch.c_str(), 0700) != 0)
    return SystemError("make", scratch.native());
  std::cerr << "Building " << name << " as a server would\n";
  BuildCache::Built built;
  const absl::Status status = BuildCache(scratch).Get(
      {name, HashUpload(upload), [&] { return std::move(upload); }, resources},
      built);
  std::cerr << built.advice;
  RETURN_IF_ERROR(status);
  return std::move(built.spec);
}

absl::StatusOr<Spec> Prepare(const Arguments& arguments,
                             const std::filesystem::path& scratch) {
  ASSIGN_OR_RETURN(const Resources resources, ReadResources(arguments));
  const Value& value = *arguments.Find("spec");
  const bool sandbox = arguments.Switch("sandbox");
  if (!sandbox) SayCapsNeedSandbox(arguments);
  if (std::error_code error;
      sandbox && std::filesystem::is_regular_file(value.text, error)) {
    return BuildAsSubmitted(value.text, ToAgentName(UploadStem(value.text)),
                            resources, scratch);
  }
  ASSIGN_OR_RETURN(Spec spec, ReadAgent(value, sandbox, resources));
  if (sandbox && spec.is_folder) {
    ASSIGN_OR_RETURN(Spec built, BuildAsSubmitted(spec.directory, spec.stem,
                                                  resources, scratch));
    built.parameters = spec.parameters;
    return built;
  }
  RETURN_IF_ERROR(BuildAgents({spec}));
  return spec;
}

absl::StatusOr<int> Check(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Timing timing, ReadTiming(arguments));
  const TemporaryPath scratch("unoref-check-" + RandomId());
  ASSIGN_OR_RETURN(const Spec spec, Prepare(arguments, scratch.get()));
  const auto say = [](absl::string_view preset, bool ok) {
    std::cerr << absl::StrFormat("%-10s%s\n", preset, ok ? "ok" : "FAILED");
  };
  ASSIGN_OR_RETURN(const CheckReport report,
                   CheckAgent(spec, timing, std::nullopt, say));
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
           BotMemoryFlag(),
           BotCoresFlag(),
           BotSizeFlag(),
           RuntimeFlag(),
           {"debug", Flag::Type::kSwitch, "",
            "Stop the clock, and show the bot's output"},
           JsonFlag()},
          Check};
}

}  // namespace unoref
