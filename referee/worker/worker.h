#ifndef REFEREE_WORKER_WORKER_H_
#define REFEREE_WORKER_WORKER_H_

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

#include "referee/worker/agent_cache.h"
#include "referee/worker/foreman.h"

namespace unoref {

// Plays a server's matches until it is destroyed, and then gives back what is
// left of its leases. One thread plays agents that are timed. While it does
// not, every core plays built-in bots.
class Worker {
 public:
  using OnTrouble = std::function<void(const absl::Status&)>;

  // Without a sandbox it takes only tournaments of built-in bots.
  Worker(Foreman& foreman, AgentCache& cache, bool has_sandbox,
         OnTrouble on_trouble);
  ~Worker();

 private:
  class Shift;

  Foreman& foreman_;
  AgentCache& cache_;
  const OnTrouble on_trouble_;
  std::atomic<bool> timing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace unoref

#endif  // REFEREE_WORKER_WORKER_H_
