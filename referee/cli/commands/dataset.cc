#include "replay/results/dataset.h"

#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/run_folder.h"

namespace unoref {
namespace {

absl::StatusOr<int> PrintDataset(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const OpenRun run, OpenRun::Open(arguments.Text("folder")));
  ASSIGN_OR_RETURN(const auto named, ReadAgentFlags(arguments, run.plan()));
  std::set<int> agents(named.begin(), named.end());
  for (int agent = 0; named.empty() && agent < run.plan().agents(); ++agent) {
    agents.insert(agent);
  }
  RETURN_IF_ERROR(At(run.folder->path(),
                     WriteDataset(*run.folder, run.plan(), agents, std::cout)));
  return kDone;
}

}  // namespace

Command DatasetCommand() {
  return {"dataset",
          "Print every decision as a line of JSON, to train a bot on",
          {RunFolderOperand(),
           {"agent", Flag::Type::kList, "NAME",
            "An agent whose decisions to print; repeat for each", "all"},
           AlwaysJsonFlag()},
          PrintDataset};
}

}  // namespace unoref
