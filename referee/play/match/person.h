// A person in a seat, who has no clock. Their answers reach the driver through
// this, from any thread.
#pragma once

#include <atomic>
#include <condition_variable>
#include <optional>
#include <utility>

#include "referee/game/rules/view.h"
#include "referee/platform/threads/mutex.h"
#include "referee/play/match/clock.h"

namespace unoref {

class Person {
 public:
  // Their number among the agents, and their seat.
  static constexpr int kAgent = 0;
  static constexpr Seat kSeat = 0;

  // They are not troubled where they could only pass.
  static bool IsAsked(const View& view) {
    return LegalActions(view)[0].kind != Action::Kind::kPass;
  }
  // The built-in bot that answers for them there.
  static Action Pass(const View& /*view*/, uint32_t /*seed*/) {
    return {.kind = Action::Kind::kPass};
  }

  // Call it once for each prompt at which they are asked.
  void Answer(const Action& action) {
    const MutexLock lock(mutex_);
    answer_ = action;
    answered_.notify_all();
  }

  // Waits up to `longest` for one.
  std::optional<Action> TakeAnswer(Duration longest) {
    const MutexLock lock(mutex_);
    if (!answer_ && longest > Duration::zero())
      answered_.wait_for(mutex_, longest);
    return std::exchange(answer_, std::nullopt);
  }

  // Stops the run, as Ctrl-C does.
  void Leave() { left_ = true; }
  bool left() const { return left_; }

 private:
  std::atomic<bool> left_ = false;
  Mutex mutex_;
  std::condition_variable_any answered_;
  std::optional<Action> answer_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
