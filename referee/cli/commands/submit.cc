#include <filesystem>
#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<int> Submit(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  const std::string path = arguments.Text("path");
  api::SubmitAgentRequest request;
  ASSIGN_OR_RETURN(*request.mutable_upload(), PackAgent(path));
  std::error_code error;
  const std::string file = fs::canonical(path, error).filename();
  request.set_name(ReadAgentName(arguments, file.substr(0, file.find('.', 1))));
  request.set_request_id(RandomId());
  std::cerr << "Sending " << Printable(request.name())
            << " to be built and checked\n";
  ASSIGN_OR_RETURN(const auto response,
                   client->Call<api::SubmitAgentResponse>(request));
  std::cerr << PrintableLines(response.output());
  if (arguments.Switch("json")) {
    std::cout << Dump(ToJson(response)) << "\n";
  } else if (!response.agent().empty()) {
    std::cout << Printable(response.agent()) << "\n";
  }
  if (response.verdict() == response.VERDICT_ACCEPTED) return kDone;
  std::cerr << "It was refused, and nothing is kept.\n";
  return response.verdict() == response.VERDICT_FAILED_CHECK ? kCheckFailed
                                                             : kBadInput;
}

}  // namespace

Command SubmitCommand() {
  return {"submit",
          "Send a bot to a server, which builds and checks it",
          {{"path", Flag::Type::kOperand, "DIR",
            "The bot's folder, or a zip or a tar of it"},
           AgentNameFlag(),
           ServerFlag(),
           JsonFlag()},
          Submit};
}

}  // namespace unoref
