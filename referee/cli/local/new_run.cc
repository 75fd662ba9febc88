#include "referee/cli/local/new_run.h"

#include <cmath>
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/agent_files.h"
#include "referee/cli/local/entrants.h"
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
  // Leaves out the gauntlet's first agent, who is at every table.
  const int hero =
      plan.schedule().format() == stored::Schedule::FORMAT_GAUNTLET ? 1 : 0;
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

absl::StatusOr<int> Launch(stored::Header header, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const MachineUse use, ReadMachineUse(arguments));
  ASSIGN_OR_RETURN(const auto draft, Plan::Make(header));
  const Value* out = arguments.Find("out");
  if (out != nullptr && out->text.empty()) {
    return At(out->place, BadInput("the folder's name is empty"));
  }
  const std::string path = out == nullptr ? "" : out->path();
  RETURN_IF_ERROR(NewRunFolder::Check(path));
  if (AllBuiltin(header)) {
    for (const char* flag :
         {"move-time", "match-time", "start-time", "strict", "sandbox",
          "keep-going", "max-agents", "memory", "drivers"}) {
      arguments.SayUnused(flag, "built-in bots are neither started nor timed");
    }
  }
  if (!header.sandbox()) SayCapsNeedSandbox(arguments);
  if (arguments.Switch("dry-run")) {
    PrintDryRun(Tournament(*draft), arguments.Switch("json"));
    return kDone;
  }

  ASSIGN_OR_RETURN(std::vector<Spec> specs, ReadSpecs(header));
  RETURN_IF_ERROR(BuildAgents(specs));
  RETURN_IF_ERROR(HashAgents(specs));
  for (int i = 0; i < header.agents_size(); ++i) {
    if (!specs[i].is_folder) continue;
    header.mutable_agents(i)->set_content_hash(
        std::string(Bytes(ContentHash(specs[i].files))));
  }

  ASSIGN_OR_RETURN(NewRunFolder made, NewRunFolder::Create(path, header));
  DiskFolder& folder = made.folder();
  RETURN_IF_ERROR(SaveFileLists(folder.path(), header, specs));
  ASSIGN_OR_RETURN(RunState state, ReadRunFile(folder));
  std::cerr << DescribeSchedule(*state.tournament) << "Run folder  "
            << Printable(folder.path()) << "\nCommitment  "
            << ToHex(state.plan->commitment) << "\n";
  const absl::Status played = Play(folder, state, specs, use);
  if (absl::IsInvalidArgument(played)) made.Discard();
  RETURN_IF_ERROR(played);
  PrintSummary(state, folder.path(), arguments);
  return kDone;
}

}  // namespace unoref
