#include "referee/cli/local/new_run.h"

#include <cmath>
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/agent_files.h"
#include "referee/cli/local/play.h"
#include "referee/cli/local/resources.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/local/settings.h"
#include "referee/cli/local/summary.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/names.h"
#include "replay/results/summary_text.h"
#include "replay/transcript/json.h"

namespace unoref {

void PrintDryRun(const Tournament& tournament, bool json) {
  const Plan& plan = tournament.plan();
  const int seats = plan.schedule().seats();
  // Leaves out a gauntlet's first agents, who are at every table.
  int hero =
      plan.schedule().format() == stored::Schedule::FORMAT_GAUNTLET ? 1 : 0;
  if (plan.schedule().common_deals()) hero = seats - 1;
  const double each =
      1.0 * tournament.size() * (seats - hero) / (plan.agents() - hero);
  const double margin = ExpectedMargin(plan.agents(), seats, each);
  std::vector<std::string> agents;
  for (const stored::Agent& agent : plan.header.agents())
    agents.push_back(agent.version() > 0
                         ? agent.spec() + (agent.content_hash().empty()
                                               ? " (connected)"
                                               : "")
                         : agent.name());
  if (json) {
    std::cout << Dump({{"matches", tournament.size()},
                       {"agents", agents},
                       {"rating_margin", std::round(margin * 10) / 10}})
              << "\n";
    return;
  }
  const double gap =
      margin * std::sqrt(2.0 * plan.agents() / (plan.agents() - 1));
  std::cout << absl::StrFormat(
      "%sAgents      %s\n\n"
      "A typical rating's 95%% interval would be about +/-%.1f Elo%s, so "
      "agents\n"
      "within %.0f Elo could not be told apart. Four times the matches halve "
      "that.\n",
      DescribeSchedule(tournament),
      Wrapped(absl::StrJoin(agents, ", "), 68, std::string(12, ' ')), margin,
      plan.schedule().paired() ? " or less" : "", std::ceil(gap));
}

absl::StatusOr<std::string> ReadOutFlag(const Arguments& arguments) {
  const Value* out = arguments.Find("out");
  if (out == nullptr) return "";
  if (out->text.empty())
    return At(out->place, BadInput("the folder's name is empty"));
  RETURN_IF_ERROR(NewRunFolder::Check(out->path()));
  return out->path();
}

void SayUnusedByAgents(const stored::Header& header,
                       const Arguments& arguments) {
  if (AllBuiltin(header)) {
    for (const char* flag :
         {"move-time", "match-time", "start-time", "strict", "sandbox",
          "keep-going", "max-agents", "memory", "drivers"}) {
      arguments.SayUnused(flag, "built-in bots are neither started nor timed");
    }
  }
  if (!header.sandbox()) SayCapsNeedSandbox(arguments);
}

absl::StatusOr<NewRun> NewRun::Make(stored::Header header,
                                    const std::string& path) {
  ASSIGN_OR_RETURN(std::vector<Spec> specs, PrepareNewAgents(header));
  ASSIGN_OR_RETURN(NewRunFolder made, NewRunFolder::Create(path, header));
  const DiskFolder& folder = made.folder();
  RETURN_IF_ERROR(SaveFileLists(folder.path(), header, specs));
  ASSIGN_OR_RETURN(RunState state, ReadRunFile(folder));
  std::cerr << DescribeSchedule(*state.tournament) << "Run folder  "
            << Printable(folder.path()) << "\nCommitment  "
            << ToHex(state.plan->commitment) << "\n";
  return NewRun{std::move(specs), std::move(made), std::move(state)};
}

absl::StatusOr<int> Launch(stored::Header header, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const MachineUse use, ReadMachineUse(arguments));
  ASSIGN_OR_RETURN(const auto draft, Plan::Make(header));
  ASSIGN_OR_RETURN(const std::string path, ReadOutFlag(arguments));
  SayUnusedByAgents(header, arguments);
  if (arguments.Switch("dry-run")) {
    PrintDryRun(Tournament(*draft), arguments.Switch("json"));
    return kDone;
  }

  ASSIGN_OR_RETURN(NewRun run, NewRun::Make(std::move(header), path));
  auto& [specs, made, state] = run;
  DiskFolder& folder = made.folder();
  const absl::Status played = Play(folder, state, specs, use, folder.path());
  if (absl::IsInvalidArgument(played)) made.Discard();
  RETURN_IF_ERROR(played);
  RETURN_IF_ERROR(PrintSummary(state, folder.path(), arguments));
  return kDone;
}

}  // namespace unoref
