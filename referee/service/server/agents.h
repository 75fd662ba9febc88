#pragma once

#include <string>
#include <vector>

#include "referee/service/server/policy.h"
#include "storage/agents.h"
namespace unoref {

// Checks that the caller may have the name, which stays so for the transaction.
absl::Status ClaimName(Transaction& t, const Caller& caller,
                       const std::string& name);

// A server's agents and their versions.
class Agents {
 public:
  // `sandbox` says why submissions cannot run in this process, if they cannot.
  Agents(Database& database, const Policy& policy, absl::Status sandbox)
      : database_(database), policy_(policy), sandbox_(std::move(sandbox)) {}

  // The version under which to lend an agent: the latest, if that was lent too.
  absl::StatusOr<storage::Version> Lend(const Caller& caller,
                                        const std::string& name) const;

  absl::StatusOr<api::ListAgentsResponse> List(
      const api::ListAgentsRequest& request) const;
  absl::StatusOr<api::ListVersionsResponse> Versions(
      const api::ListVersionsRequest& request) const;
  absl::StatusOr<api::GetLogsResponse> Logs(
      const Caller& caller, const api::GetLogsRequest& request) const;
  absl::StatusOr<api::DownloadAgentResponse> Download(
      const Caller& caller, const api::DownloadAgentRequest& request) const;
  absl::StatusOr<api::GetServerResponse> Resources() const;

  // NAME@VERSION, or NAME for the latest, or for a team's the one that counts.
  absl::StatusOr<storage::Version> Find(const std::string& spec) const;
  // These two list each agent but contests' entries, by name, whether or not it
  // is available. The first has its latest version, and the second prefers one
  // that was submitted.
  absl::StatusOr<std::vector<storage::Version>> Latest() const;
  absl::StatusOr<std::vector<storage::Version>> Submitted() const;

  // Why no worker can run submitted agents, if none can.
  absl::Status CheckWorkers() const;
  // Why the version cannot play now, given that.
  static absl::Status CheckAvailable(const storage::Version& version,
                                     const absl::Status& workers);

 private:
  Database& database_;
  const Policy& policy_;
  const absl::Status sandbox_;
};

}  // namespace unoref
