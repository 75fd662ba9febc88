#include "referee/cli/remote/remote.h"

#include <cstdlib>
#include <iostream>

#include "absl/strings/ascii.h"
#include "referee/agents/source/archive.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/names.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return std::string(absl::StripAsciiWhitespace(value == nullptr ? "" : value));
}

absl::Status Receive(Client::Stream& stream,
                     api::ExportTournamentResponse response,
                     DiskFolder& folder) {
  do {
    const api::FilePart& part = response.part();
    if (!IsLogFile(part.name()))
      return BadInput("the server sent a file ", Quoted(part.name()));
    RETURN_IF_ERROR(folder.Append(part.name(), part.data()));
  } while (stream.Read(response));
  return stream.Finish();
}

}  // namespace

Flag ServerFlag() {
  return {"server", Flag::Type::kText, "ADDRESS",
          "HOST:PORT or tls://HOST:PORT, called with $UNOREF_TOKEN",
          "$UNOREF_SERVER"};
}

Flag TournamentOperand() {
  return {"id", Flag::Type::kOperand, "ID", "A tournament, from `unoref list`"};
}

Flag ContestOperand() {
  return {"contest", Flag::Type::kOperand, "NAME",
          "A contest, from `unoref contest list`"};
}

Flag TeamFlag() {
  return {"team", Flag::Type::kText, "TEAM",
          "For a contest's staff: the team to act for"};
}

Flag AgentNameFlag() {
  return {"name", Flag::Type::kText, "NAME", "The agent's name",
          "that of its folder"};
}

absl::StatusOr<std::unique_ptr<Client>> OpenClient(const Arguments& arguments) {
  const std::string address = Variable("UNOREF_SERVER");
  if (address.empty() && !arguments.Has("server")) {
    return BadInput(
        "there is no server to call; give --server HOST:PORT, or set "
        "UNOREF_SERVER");
  }
  const std::string token = Variable("UNOREF_TOKEN");
  if (!std::ranges::all_of(token, absl::ascii_isgraph)) {
    return BadInput(
        "$UNOREF_TOKEN has a space or a character that no token has");
  }
  auto client = arguments.Read("server", address, [&](const std::string& text) {
    return Client::Make(text, token);
  });
  if (!arguments.Has("server"))
    RETURN_IF_ERROR(At("$UNOREF_SERVER", client.status()));
  return client;
}

std::string ReadAgentName(const Arguments& arguments, const std::string& stem) {
  return arguments.Has("name") ? arguments.Text("name") : ToAgentName(stem);
}

absl::StatusOr<std::string> ExportTo(Client& client, const std::string& id,
                                     const std::string& path) {
  RETURN_IF_ERROR(NewRunFolder::Check(path));
  api::ExportTournamentRequest request;
  request.set_tournament(id);
  const auto stream = client.Open(request);
  stream->EndWrites();
  api::ExportTournamentResponse first;
  if (!stream->Read(first)) {
    RETURN_IF_ERROR(stream->Finish());
    return absl::DataLossError("the server sent no log");
  }
  ASSIGN_OR_RETURN(NewRunFolder made, NewRunFolder::CreateEmpty(path));
  absl::Status received = Receive(*stream, std::move(first), made.folder());
  if (received.ok()) return made.folder().path();
  made.Discard();
  return received;
}

absl::Status DownloadTo(Client& client, const std::string& agent,
                        const std::string& path) {
  if (!IsNewOrEmpty(path))
    return BadInput(Quoted(path),
                    " is not an empty folder; choose another with --out");
  api::DownloadAgentRequest request;
  request.set_agent(agent);
  ASSIGN_OR_RETURN(const auto found,
                   client.Call<api::DownloadAgentResponse>(request));
  if (found.upload().empty())
    return BadInput(
        Quoted(agent),
        " was connected, not submitted, so the server has no files of it");
  const TemporaryPath scratch("unoref-download-" + RandomId());
  ASSIGN_OR_RETURN(const auto folder,
                   Unpack(found.upload(), scratch.get(), kMaxUploadMebibytes));
  namespace fs = std::filesystem;
  std::error_code error;
  fs::create_directories(path, error);
  if (!error)
    fs::copy(folder, path,
             fs::copy_options::recursive | fs::copy_options::copy_symlinks,
             error);
  return error ? CannotMake(path, error) : absl::OkStatus();
}

void PrintRemoteSummary(const api::GetTournamentResponse& result,
                        const Arguments& arguments) {
  if (arguments.Switch("json")) {
    Json json = ToJson(result.summary());
    json["tournament"] = result.tournament().id();
    std::cout << Dump(json) << "\n";
  } else {
    std::cout << PrintableLines(result.text());
  }
}

std::string WaitPrinter::Update(const std::string& wait) {
  const auto now = std::chrono::steady_clock::now();
  if (wait.empty()) quiet_until_ = now + std::chrono::seconds(1);
  if (now < quiet_until_ || wait == told_) return "";
  quiet_until_ = now + std::chrono::seconds(5);
  return told_ = wait;
}

void PrintTable(absl::string_view alignment,
                std::vector<std::vector<std::string>> rows) {
  for (std::vector<std::string>& row : rows) {
    for (std::string& cell : row) cell = Printable(cell);
  }
  std::cout << FormatTable(alignment, rows);
}

}  // namespace unoref
