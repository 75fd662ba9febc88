#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <map>
#include <thread>

#include "referee/service/worker/held_lease.h"
namespace unoref {

// Does a server's jobs until it is destroyed, and then gives back what is left
// of its leases. It holds as many at once as its memory allows, each on a
// thread of its own, and shares its cores among them.
class Worker {
 public:
  using OnTrouble = std::function<void(const absl::Status&)>;

  struct Settings {
    // How many bots may think at once, and the memory for them all.
    int cores = 1;
    int mebibytes = 0;
    std::map<std::string, std::string> runtimes = {};
    bool has_sandbox = true;  // Otherwise it plays no submitted agent.
    bool submissions_only = false;
  };

  // `cores` has as many as `settings` says. Others may claim them too.
  Worker(LeaseServer& server, BuildCache& cache, CorePool& cores,
         Settings settings, OnTrouble on_trouble);

 private:
  struct Running {
    std::unique_ptr<HeldLease> held;
    bool over = false;
    std::jthread thread = {};
  };

  void Run(const std::stop_token& stop);
  work::LeaseMatchesRequest Request();
  void Begin(const work::Lease& lease, const std::stop_token& stop);

  LeaseServer& server_;
  BuildCache& cache_;
  const Settings settings_;
  const OnTrouble on_trouble_;
  CorePool& cores_;

  Mutex mutex_;
  std::list<Running> running_ ABSL_GUARDED_BY(mutex_);
  // Tasks that failed here, and until when to leave them to others.
  std::map<std::string, std::chrono::steady_clock::time_point> avoided_
      ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace unoref
