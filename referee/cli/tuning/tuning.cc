#include "referee/cli/tuning/tuning.h"

#include <filesystem>
#include <iostream>

#include "absl/strings/str_format.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/agent_files.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/new_run.h"
#include "referee/cli/local/play.h"
#include "referee/cli/local/resources.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/tuning/steps.h"
#include "referee/cli/tuning/tuning_result.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "replay/audit/audit.h"

namespace unoref {

namespace {

class Tuner {
 public:
  // Without `specs`, it prepares the agents if there is anything left to play.
  Tuner(std::string folder, const stored::Header& header, const MachineUse& use,
        std::vector<Spec> specs = {})
      : folder_(std::move(folder)),
        header_(header),
        use_(use),
        specs_(std::move(specs)),
        opponents_(header.agents_size() - 1),
        search_(header.tuning().ranges_size()) {}

  bool has_begun() const { return totals_.matches > 0; }

  absl::StatusOr<int> Tune(bool json) {
    const int steps = header_.tuning().steps();
    for (int step = 1; step <= steps; ++step) {
      ASSIGN_OR_RETURN(const RunState state,
                       Complete(absl::StrFormat("step-%02d", step),
                                StepHeader(header_, step, search_)));
      RETURN_IF_ERROR(Learn(*state.tournament));
      std::cerr << absl::StrFormat(
          "%-12s%s\n", absl::StrCat("Step ", step, "/", steps),
          TunedValues(header_, AgentAt(header_, search_.best())));
    }
    std::cerr << "Confirming on fresh deals\n";
    ASSIGN_OR_RETURN(
        const RunState state,
        Complete("confirmation", ConfirmationHeader(header_, search_.best())));
    const Json result = TuningResultJson(header_, *state.tournament, totals_);
    std::cout << (json ? Dump(result) + "\n"
                       : TuningResultText(header_, result));
    return kDone;
  }

 private:
  // Plays what is left of one run. If it has begun, its own values hold, since
  // another machine's arithmetic may choose slightly different ones.
  absl::StatusOr<RunState> Complete(const std::string& name,
                                    const stored::Header& planned) {
    const std::filesystem::path path = std::filesystem::path(folder_) / name;
    if (std::error_code error; !exists(path / SegmentName(0), error)) {
      // A crash may have left part of a header.
      RemoveTree(path);
      RETURN_IF_ERROR(NewRunFolder::Create(path, planned).status());
    }
    ASSIGN_OR_RETURN(const auto folder, DiskFolder::Open(path));
    const absl::Status locked = folder->Lock();
    ASSIGN_OR_RETURN(Audit audit, AuditFolder(*folder));
    if (audit.damaged || !audit.state)
      return At(folder->path(), FirstProblem(audit));
    const stored::Header& found = audit.state->plan->header;
    if (found.secret() != planned.secret() ||
        found.agents_size() != planned.agents_size()) {
      return BadInput(folder->path(),
                      " is no part of this tuning; move it away");
    }
    if (audit.complete()) return Counted(*std::move(audit.state));
    RETURN_IF_ERROR(locked);
    ASSIGN_OR_RETURN(RunState state, Recover(*folder, std::move(audit)));
    ASSIGN_OR_RETURN(const std::vector<Spec> specs,
                     SpecsOf(state.plan->header));
    RETURN_IF_ERROR(SaveFileLists(path, state.plan->header, specs));
    RETURN_IF_ERROR(Play(*folder, state, specs, use_, folder_));
    return Counted(std::move(state));
  }

  RunState Counted(RunState state) {
    totals_.matches += state.tournament->matches();
    totals_.played += state.file.played();
    for (int agent = opponents_; agent < state.plan->agents(); ++agent) {
      const Tally& tally = state.tournament->tally(agent);
      totals_.faults += tally.illegal + tally.timeouts;
    }
    return state;
  }

  // Every candidate is the one folder and the one build.
  absl::StatusOr<std::vector<Spec>> SpecsOf(const stored::Header& run) {
    if (specs_.empty()) {
      ASSIGN_OR_RETURN(specs_, PrepareSameAgents(folder_, header_));
    } else {
      RETURN_IF_ERROR(CheckUnchanged(folder_, header_, specs_));
    }
    std::vector<Spec> specs = specs_;
    specs.resize(run.agents_size(), specs_.back());
    for (int agent = opponents_; agent < run.agents_size(); ++agent) {
      specs[agent].stem = run.agents(agent).name();
      for (BotParameter& parameter : specs[agent].parameters)
        parameter.value = ValueOf(run.agents(agent), parameter.name);
    }
    return specs;
  }

  // A candidate's score is its lead over the opponents, in Elo.
  absl::Status Learn(const Tournament& step) {
    const Ratings ratings(step.outcomes());
    double level = 0;
    for (int agent = 0; agent < opponents_; ++agent)
      level += ratings.elo(agent) / opponents_;
    std::vector<ParameterSearch::Point> points;
    std::vector<double> scores;
    for (int agent = opponents_; agent < step.plan().agents(); ++agent) {
      ASSIGN_OR_RETURN(points.emplace_back(),
                       PointOf(header_, step.plan().header.agents(agent)));
      scores.push_back(ratings.elo(agent) - level);
    }
    search_.AddStep(points, scores);
    return absl::OkStatus();
  }

  const std::string folder_;
  const stored::Header& header_;
  const MachineUse use_;
  std::vector<Spec> specs_;
  const int opponents_;
  ParameterSearch search_;
  TuningTotals totals_;
};

}  // namespace

absl::StatusOr<int> LaunchTuning(stored::Header header, int matches,
                                 const Arguments& arguments) {
  ASSIGN_OR_RETURN(const MachineUse use, ReadMachineUse(arguments));
  ASSIGN_OR_RETURN(const std::string path, ReadOutFlag(arguments));
  ASSIGN_OR_RETURN(const Spec bot,
                   ReadAgent(*arguments.Find("spec"), /*sandbox=*/false, {}));
  RETURN_IF_ERROR(PlanTuning(bot.parameters, matches, header));
  if (!header.sandbox()) SayCapsNeedSandbox(arguments);
  const bool json = arguments.Switch("json");
  if (arguments.Switch("dry-run")) {
    std::cout << (json ? Dump(TuningPlanJson(header)) + "\n"
                       : DescribeTuning(header));
    return kDone;
  }
  ASSIGN_OR_RETURN(const std::vector<Spec> specs, PrepareNewAgents(header));
  ASSIGN_OR_RETURN(NewRunFolder made, NewRunFolder::Create(path, header));
  const std::string folder = made.folder().path();
  RETURN_IF_ERROR(SaveFileLists(folder, header, specs));
  std::cerr << DescribeTuning(header) << "Folder      " << Printable(folder)
            << "\n";
  Tuner tuner(folder, header, use, specs);
  absl::StatusOr<int> tuned = tuner.Tune(json);
  if (absl::IsInvalidArgument(tuned.status()) && !tuner.has_begun()) {
    RemoveTree(std::filesystem::path(folder) / "step-01");
    made.Discard();
  }
  return tuned;
}

absl::StatusOr<int> ResumeTuning(const std::string& folder,
                                 const stored::Header& header,
                                 const MachineUse& use,
                                 const Arguments& arguments) {
  RETURN_IF_ERROR(At(folder, CheckTuning(header)));
  std::cerr << DescribeTuning(header);
  return Tuner(folder, header, use).Tune(arguments.Switch("json"));
}

}  // namespace unoref
