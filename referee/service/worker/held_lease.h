#pragma once

#include <atomic>
#include <functional>
#include <stop_token>

#include "referee/agents/source/build_cache.h"
#include "referee/service/protocol/lease_server.h"
#include "referee/service/shares/core_pool.h"
namespace unoref {

// One lease, with all of the worker that it needs.
struct HeldLease {
  // Tries again while the server is unavailable, until the worker stops.
  absl::Status Report(work::ReportMatchesRequest report,
                      const std::vector<MatchResult>& results = {}) const;

  // For its agents.
  Resources resources() const;

  const work::Lease lease;
  LeaseServer& server;
  BuildCache& cache;
  CorePool& cores;
  const std::map<std::string, std::string>& runtimes;
  const std::stop_token stop;
  // As the worker would ask for work now.
  const std::function<work::LeaseMatchesRequest()> request;
  // What its agents take, or are expected to.
  std::atomic<int> mebibytes = 0;
};

}  // namespace unoref
