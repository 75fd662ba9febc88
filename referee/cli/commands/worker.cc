#include "referee/worker/worker.h"

#include <filesystem>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "referee/cli/command.h"
#include "referee/cli/remote.h"
#include "referee/cli/stop_signals.h"
#include "referee/sandbox/sandbox.h"
#include "referee/server/data_folder.h"
#include "referee/server/messages.h"
#include "referee/server/telemetry.h"
#include "referee/system/files.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

class RemoteForeman final : public Foreman {
 public:
  explicit RemoteForeman(Client& client) : client_(client) {}

  absl::StatusOr<api::LeaseMatchesResponse> Lease(
      const api::LeaseMatchesRequest& request) override {
    return client_.Call<api::LeaseMatchesResponse>(request, 0s);
  }

  absl::Status Report(const api::ReportMatchesRequest& request,
                      const std::vector<MatchResult>& /*results*/) override {
    return client_.Call<api::ReportMatchesResponse>(request, 0s).status();
  }

  absl::StatusOr<std::string> Download(const std::string& agent) override {
    api::DownloadAgentRequest request;
    request.set_agent(agent);
    ASSIGN_OR_RETURN(auto response,
                     client_.Call<api::DownloadAgentResponse>(request));
    return std::move(*response.mutable_upload());
  }

 private:
  Client& client_;
};

// A report on no lease does nothing, but needs a worker's token.
absl::Status CheckToken(Client& client) {
  const absl::Status status =
      client.Call<api::ReportMatchesResponse>(api::ReportMatchesRequest(), 10s)
          .status();
  return absl::IsAborted(status) ? absl::OkStatus() : status;
}

absl::StatusOr<int> Work(const Arguments& arguments) {
  const StopSignals signals;
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  RETURN_IF_ERROR(CheckToken(*client));
  std::error_code error;
  const std::filesystem::path temporary =
      std::filesystem::temp_directory_path(error) /
      ("unoref-worker-" + RandomId());
  const absl::Cleanup remove = [&] { RemoveTree(temporary); };
  ASSIGN_OR_RETURN(
      const DataFolder data,
      DataFolder::Open(arguments.Has("data") ? arguments.Text("data")
                                             : temporary.native()));
  const absl::Status sandbox = CheckSandbox();
  if (!sandbox.ok())
    LogTrouble(At("this worker plays only built-in bots", sandbox));
  RemoteForeman foreman(*client);
  AgentCache cache(data.cache());
  std::atomic<bool> refused = false;
  auto worker = std::make_unique<Worker>(
      foreman, cache, sandbox.ok(), [&](const absl::Status& trouble) {
        LogTrouble(trouble);
        if (absl::IsUnauthenticated(trouble) && !refused.exchange(true))
          kill(getpid(), SIGTERM);
      });
  Log("started");
  if (arguments.Switch("json"))
    std::cout << Dump({{"sandbox", sandbox.ok()}}) << '\n' << std::flush;
  const int status = signals.Await();
  Log("stopping");
  StopOrExit([&] { worker.reset(); }, status);
  return refused ? kBadInput : status;
}

}  // namespace

Command WorkerCommand() {
  return {"worker",
          "Play a server's matches on this machine",
          {ServerFlag(),
           {"data", Flag::Type::kText, "DIR",
            "A folder for built agents (a temporary one)"},
           JsonFlag()},
          Work};
}

}  // namespace unoref
