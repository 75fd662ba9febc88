#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

constexpr int64_t kPartSize = int64_t{4} << 20;

absl::StatusOr<api::Tournament> Send(Client& client, const Folder& folder) {
  api::ImportTournamentRequest request;
  request.set_request_id(RandomId());
  api::FilePart& part = *request.mutable_part();
  part.set_name(kRunFile);
  const auto stream = client.Open(request);
  ASSIGN_OR_RETURN(const std::vector<std::string> names, folder.List());
  bool open = true;
  for (const std::string& name : names) {
    part.set_name(name);
    ASSIGN_OR_RETURN(const int64_t size, folder.Size(name));
    for (int64_t offset = 0; open && offset < size; offset += kPartSize) {
      part.clear_data();
      RETURN_IF_ERROR(
          folder.Read(name, offset, kPartSize, *part.mutable_data()));
      open = stream->Write(request);
    }
  }
  stream->EndWrites();
  api::ImportTournamentResponse response;
  stream->Read(response);
  RETURN_IF_ERROR(stream->Finish());
  return response.tournament();
}

absl::StatusOr<int> ImportRun(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(const OpenRun run, OpenRun::Open(arguments.Text("folder")));
  api::GetTournamentRequest request;
  ASSIGN_OR_RETURN(const api::Tournament about, Send(*client, *run.folder));
  request.set_tournament(about.id());
  ASSIGN_OR_RETURN(const auto result,
                   client->Call<api::GetTournamentResponse>(request));
  std::cerr << "Tournament  " << Printable(about.id()) << "\n";
  PrintRemoteSummary(result, arguments);
  return kDone;
}

}  // namespace

Command ImportCommand() {
  return {"import",
          "Copy a finished run folder to a server",
          {RunFolderOperand(), ServerFlag(), JsonFlag()},
          ImportRun};
}

}  // namespace unoref
