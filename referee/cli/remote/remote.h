// What the commands that call a server have in common.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "referee/cli/flags/arguments.h"
#include "referee/service/client/client.h"
#include "replay/site/paging.h"

namespace unoref {

Flag ServerFlag();
Flag TournamentOperand();
Flag AgentNameFlag();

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

void PrintRemoteSummary(const api::GetTournamentResponse& result,
                        const Arguments& arguments);

// A table for a terminal, of text that came from the server.
void PrintTable(absl::string_view alignment,
                std::vector<std::vector<std::string>> rows);

}  // namespace unoref
