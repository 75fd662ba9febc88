// What the commands that call a server have in common.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "referee/cli/flags/arguments.h"
#include "referee/platform/text/display.h"
#include "referee/service/client/client.h"
#include "replay/site/paging.h"

namespace unoref {

Flag ServerFlag();
Flag TournamentOperand();
Flag AgentNameFlag();
Flag ContestOperand();
Flag TeamFlag();

// Where `--server` or $UNOREF_SERVER says, with $UNOREF_TOKEN.
absl::StatusOr<std::unique_ptr<Client>> OpenClient(const Arguments& arguments);

// `--name`, or else `stem` made into one.
std::string ReadAgentName(const Arguments& arguments, const std::string& stem);

// Every page of a list, merged into one.
template <typename Response, typename Request>
absl::StatusOr<Response> CallForAll(Client& client, Request request) {
  Response all;
  request.set_page_size(kMaxPageSize);
  do {
    ASSIGN_OR_RETURN(const Response page, client.Call<Response>(request));
    all.MergeFrom(page);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return all;
}

// Writes a complete tournament to a new run folder, and returns
// the folder. An empty path is runs/<date and time>.
absl::StatusOr<std::string> ExportTo(Client& client, const std::string& id,
                                     const std::string& path);

// Unpacks a version as a new or empty folder.
absl::Status DownloadTo(Client& client, const std::string& agent,
                        const std::string& path);

void PrintRemoteSummary(const api::GetTournamentResponse& result,
                        const Arguments& arguments);

// A server that is started again goes on with its work.
inline constexpr std::chrono::seconds kServerPatience(120);

// "Waiting for a worker: number 3 in the queue", for a Tournament or a
// Submission. It is empty if it does not wait.
template <typename Message>
std::string DescribeWait(const Message& message) {
  if (message.queue_place() == 0) return "";
  if (!message.waiting().empty()) return Printable(message.waiting());
  return absl::StrCat("Waiting for a worker: number ", message.queue_place(),
                      " in the queue");
}

// Tells of a wait that has lasted a second, and of its changes every few.
class WaitPrinter {
 public:
  // Returns the line to print, if any.
  std::string Update(const std::string& wait);

 private:
  std::string told_;
  std::chrono::steady_clock::time_point quiet_until_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(1);
};

// A table for a terminal, of text that came from the server.
void PrintTable(absl::string_view alignment,
                std::vector<std::vector<std::string>> rows);

}  // namespace unoref
