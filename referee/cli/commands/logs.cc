#include <iostream>

#include "absl/strings/str_join.h"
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
  request.set_tournament(arguments.Text("tournament"));
  ASSIGN_OR_RETURN(const auto logs,
                   client->Call<api::GetLogsResponse>(request));
  if (arguments.Switch("json")) {
    std::cout << Dump(ToJson(logs)) << "\n";
  } else {
    std::cout << PrintableLines(absl::StrCat(
        "== ", logs.agent(), ", when it was built and checked\n",
        logs.build_output(), "\n== ", logs.agent(),
        logs.tournament().empty() ? ", when it last played"
                                  : ", in tournament " + logs.tournament(),
        "\n", logs.run_output()));
    std::vector<std::string> others;
    for (const api::Tournament& about : logs.tournaments()) {
      if (about.id() != logs.tournament())
        others.push_back(about.id() + (about.origin() == about.ORIGIN_LADDER
                                           ? " (ladder)"
                                           : ""));
    }
    if (!others.empty())
      std::cerr << "\n"
                << Wrapped("With --tournament, there is also its output from " +
                               Printable(absl::StrJoin(others, ", ")),
                           80)
                << "\n";
  }
  return kDone;
}

}  // namespace

Command LogsCommand() {
  return {"logs",
          "Print what your agent on a server printed",
          {{"agent", Flag::Type::kOperand, "NAME",
            "The agent, as NAME or NAME@VERSION"},
           {"tournament", Flag::Type::kText, "ID",
            "The tournament whose output to print", "the latest"},
           ServerFlag(),
           JsonFlag()},
          PrintLogs};
}

}  // namespace unoref
