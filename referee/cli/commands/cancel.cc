#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/text/display.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<int> Cancel(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  api::CancelTournamentRequest request;
  request.set_tournament(arguments.Text("id"));
  ASSIGN_OR_RETURN(const auto response,
                   client->Call<api::CancelTournamentResponse>(request));
  const api::Tournament& about = response.tournament();
  const Json json = ToJson(about);
  if (arguments.Switch("json")) {
    std::cout << Dump(json) << "\n";
  } else {
    std::cout << "Tournament " << Printable(about.id()) << " is "
              << json["state"].get<std::string>() << ", after "
              << WithCommas(about.finished()) << " of "
              << Count(about.size(), "match") << ".\n";
  }
  return kDone;
}

}  // namespace

Command CancelCommand() {
  return {"cancel",
          "Stop a tournament on a server",
          {TournamentOperand(), ServerFlag(), JsonFlag()},
          Cancel};
}

}  // namespace unoref
