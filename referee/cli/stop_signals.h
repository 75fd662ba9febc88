#ifndef REFEREE_CLI_STOP_SIGNALS_H_
#define REFEREE_CLI_STOP_SIGNALS_H_

#include <csignal>

#include "referee/cli/command.h"

namespace unoref {

// For a command that serves until it is stopped. Make it before any thread.
class StopSignals {
 public:
  StopSignals() {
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

}  // namespace unoref

#endif  // REFEREE_CLI_STOP_SIGNALS_H_
