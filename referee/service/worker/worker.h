#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

#include "referee/agents/source/build_cache.h"
#include "referee/service/protocol/lease_server.h"

namespace unoref {

// Plays a server's matches until it is destroyed, and then gives back what is
// left of its leases. One thread plays agents that are timed. While it does
// not, every core plays built-in bots.
class Worker {
 public:
  using OnTrouble = std::function<void(const absl::Status&)>;

  // Without a sandbox it takes only tournaments of built-in bots.
  Worker(LeaseServer& server, BuildCache& cache, bool has_sandbox,
         OnTrouble on_trouble);
  ~Worker();

 private:
  class LeaseLoop;

  LeaseServer& server_;
  BuildCache& cache_;
  const OnTrouble on_trouble_;
  std::atomic<bool> timing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace unoref
