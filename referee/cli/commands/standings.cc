#include "referee/cli/flags/command.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/local/summary.h"

namespace unoref {
namespace {

absl::StatusOr<int> PrintStandings(const Arguments& arguments) {
  ASSIGN_OR_RETURN(RunState state, ReadSoundRun(arguments.Text("folder")));
  RETURN_IF_ERROR(PrintSummary(state, arguments.Text("folder"), arguments));
  return kDone;
}

}  // namespace

Command StandingsCommand() {
  return {"standings",
          "Print a run's standings, from its log",
          {RunFolderOperand(), AdjustLuckFlag(), CsvFlag(), JsonFlag()},
          PrintStandings};
}

}  // namespace unoref
