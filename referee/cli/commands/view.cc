#include <filesystem>
#include <iostream>

#include "referee/cli/commands/stop_signals.h"
#include "referee/cli/flags/command.h"
#include "referee/platform/text/display.h"
#include "referee/play/log/disk_folder.h"
#include "replay/site/folder_reader.h"
#include "replay/site/http_server.h"
#include "replay/site/routes.h"

namespace unoref {
namespace {

absl::StatusOr<int> ServePages(const Arguments& arguments) {
  ASSIGN_OR_RETURN(
      const HostAndPort address,
      arguments.Read("http", "127.0.0.1:8108", ParseListenAddress));
  const std::string path = arguments.Text("folder");
  ASSIGN_OR_RETURN(auto folder, DiskFolder::Open(path));
  std::error_code error;
  const auto reader = OpenFolderReader(
      std::move(folder), std::filesystem::canonical(path, error).filename());
  RETURN_IF_ERROR(At(path, reader.status()));
  const auto find = [&](const std::string& id)
      -> absl::StatusOr<std::shared_ptr<TournamentReader>> {
    if (id == kLocalId) return *reader;
    return absl::NotFoundError("there is no tournament " + Quoted(id));
  };
  const Site site = {{{"tournament", kLocalId}}, find};

  const StopSignals signals;
  const auto server = HttpServer::Start(
      {.address = address, .or_any_port = !arguments.Has("http")}, site);
  RETURN_IF_ERROR(At("--http", server.status()));
  if (arguments.Switch("json")) {
    std::cout << Dump({{"http", (*server)->url()}}) << "\n";
  } else {
    std::cout << (*server)->url() << "\n";
    std::cerr << "Open that in a browser. Ctrl-C stops it.\n";
  }
  std::cout.flush();
  return signals.Await();
}

}  // namespace

Command ViewCommand() {
  return {"view",
          "Serve a run's standings and replays, for a browser",
          {RunFolderOperand(),
           {"http", Flag::Type::kText, "ADDRESS", "HOST:PORT for the pages",
            "127.0.0.1:8108, or else a free port"},
           JsonFlag()},
          ServePages};
}

}  // namespace unoref
