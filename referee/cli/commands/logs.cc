#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/text/display.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<int> PrintLogs(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  api::GetLogsRequest request;
  request.set_agent(arguments.Text("agent"));
  ASSIGN_OR_RETURN(const auto logs,
                   client->Call<api::GetLogsResponse>(request));
  if (arguments.Switch("json")) {
    std::cout << Dump(ToJson(logs)) << "\n";
  } else {
    std::cout << PrintableLines(
        absl::StrCat("== ", logs.agent(), ", when it was built and checked\n",
                     logs.build_output(), "\n== ", logs.agent(),
                     ", when it last played\n", logs.run_output()));
  }
  return kDone;
}

}  // namespace

Command LogsCommand() {
  return {"logs",
          "Print what your agent on a server printed",
          {{"agent", Flag::Type::kOperand, "NAME",
            "The agent, as NAME or NAME@VERSION"},
           ServerFlag(),
           JsonFlag()},
          PrintLogs};
}

}  // namespace unoref
