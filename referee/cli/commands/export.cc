#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/local/summary.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

absl::StatusOr<int> ExportRun(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(
      const std::string path,
      ExportTo(*client, arguments.Text("id"), arguments.Text("out")));
  ASSIGN_OR_RETURN(RunState state, ReadSoundRun(path));
  std::cerr << "Run folder  " << Printable(path) << "\n";
  RETURN_IF_ERROR(PrintSummary(state, path, arguments));
  return kDone;
}

}  // namespace

Command ExportCommand() {
  return {"export",
          "Copy a server's finished tournament to a run folder",
          {TournamentOperand(), OutFlag(), ServerFlag(), JsonFlag()},
          ExportRun};
}

}  // namespace unoref
