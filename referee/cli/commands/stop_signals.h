#pragma once

#include <csignal>
#include <functional>
#include <future>

#include "referee/cli/flags/command.h"

namespace unoref {

// For a command that serves until it is stopped. Make it before any thread.
class StopSignals {
 public:
  StopSignals() {
    // A client that goes away is then an error, not a sudden death.
    std::signal(SIGPIPE, SIG_IGN);
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  // Returns the exit status. A second signal then ends the process at once.
  int Await() const {
    int signal = 0;
    sigwait(&signals_, &signal);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
    return signal == SIGINT ? kInterrupted : kDone;
  }

 private:
  sigset_t signals_ = {};
};

// Calls `stop`. If that takes too long, as it would behind a build, the process
// exits instead, and its reapers stop what it started.
inline void StopOrExit(const std::function<void()>& stop, int status) {
  const std::future<void> stopping = std::async(std::launch::async, stop);
  if (stopping.wait_for(std::chrono::seconds(15)) !=
      std::future_status::ready) {
    std::_Exit(status);
  }
}

}  // namespace unoref
