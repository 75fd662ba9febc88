#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

#include "referee/platform/threads/mutex.h"
#include "unoref/agent.h"

namespace unoref::sdk {

// Groups answers into few messages, which is what makes the stream fast. Their
// clock runs while they wait, so a thread of its own sends any that are kept
// waiting behind a slow decision.
class Outbox {
 public:
  // `write` returns false once the stream is broken. No answer waits longer
  // than about `patience`.
  Outbox(std::function<bool(const agent::v1::PlayResponse&)> write,
         std::chrono::microseconds patience);
  ~Outbox();

  // The last answer of a batch sends them all.
  void Add(uint64_t id, Answer answer, bool last);
  bool broken() const { return broken_; }

 private:
  void Watch();
  void SetTimer(std::chrono::microseconds from_now) const;
  void Send() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  std::function<bool(const agent::v1::PlayResponse&)> write_;
  std::chrono::microseconds patience_;
  std::atomic<bool> broken_ = false;

  // Setting it wakes no thread, as a condition variable would for every batch.
  const int timer_;
  Mutex mutex_;
  agent::v1::PlayResponse ready_ ABSL_GUARDED_BY(mutex_);

  bool closing_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread watcher_;
};

// Cuts the note to what the log keeps, and makes it valid UTF-8, without which
// the whole message could not be decoded.
void FillResponse(Answer answer, agent::v1::DecideResponse& response);

}  // namespace unoref::sdk
