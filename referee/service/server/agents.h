#pragma once

#include <chrono>
#include <deque>
#include <map>

#include "referee/agents/source/build_cache.h"
#include "referee/platform/threads/mutex.h"
#include "referee/service/server/lent_agents.h"
#include "referee/service/server/users.h"

namespace unoref {

// A server's agents and their versions.
class Agents {
 public:
  // `sandbox` says why submissions cannot run here, if they cannot.
  Agents(Database& database, BuildCache& cache, const LentAgents& lent_agents,
         const Limits& limits, absl::Status sandbox);

  absl::StatusOr<api::SubmitAgentResponse> Submit(
      const Caller& caller, const api::SubmitAgentRequest& request);
  // The version under which to lend an agent: the latest, if that was lent too.
  absl::StatusOr<storage::Version> Lend(const Caller& caller,
                                        const std::string& name);

  absl::StatusOr<api::ListAgentsResponse> List(
      const api::ListAgentsRequest& request) const;
  absl::StatusOr<api::ListVersionsResponse> Versions(
      const api::ListVersionsRequest& request) const;
  absl::StatusOr<api::GetLogsResponse> Logs(
      const Caller& caller, const api::GetLogsRequest& request) const;
  absl::StatusOr<api::DownloadAgentResponse> Download(
      const Caller& caller, const api::DownloadAgentRequest& request) const;

  // NAME@VERSION, or NAME for the latest.
  absl::StatusOr<storage::Version> Find(const std::string& spec) const;
  // The latest version of each, by name, whether or not it is available.
  absl::StatusOr<std::vector<storage::Version>> Latest() const;
  // Why the version cannot play now, if it cannot.
  absl::Status CheckAvailable(const storage::Version& version) const;

  // Against the limit for an hour. An import counts too.
  absl::Status CountUpload(const Caller& caller);

 private:
  absl::StatusOr<api::SubmitAgentResponse> Examine(
      const Caller& caller, storage::NewVersion version,
      const BuildCache::Built& built) const;
  api::Version About(const storage::Version& version) const;

  Database& database_;
  BuildCache& cache_;
  const LentAgents& lent_agents_;
  const Limits limits_;
  const absl::Status sandbox_;
  KeyedLock builds_;
  Mutex mutex_;
  // By user, in the last hour. Refused ones count too.
  std::map<std::string, std::deque<std::chrono::steady_clock::time_point>>
      uploads_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
