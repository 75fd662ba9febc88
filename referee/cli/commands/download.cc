#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<int> Download(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  const std::string agent = arguments.Text("agent");
  const std::string folder =
      arguments.Has("out") ? arguments.Text("out") : agent;
  RETURN_IF_ERROR(DownloadTo(*client, agent, folder));
  std::cout << (arguments.Switch("json") ? Dump({{"folder", folder}})
                                         : Printable(folder))
            << "\n";
  return kDone;
}

}  // namespace

Command DownloadCommand() {
  return {"download",
          "Fetch the source of your agent from a server",
          {{"agent", Flag::Type::kOperand, "NAME",
            "The agent, as NAME or NAME@VERSION"},
           {"out", Flag::Type::kText, "DIR", "A new folder", "NAME"},
           ServerFlag(),
           JsonFlag()},
          Download};
}

}  // namespace unoref
