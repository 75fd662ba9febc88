#ifndef AGENTS_SDK_CPP_SRC_OUTBOX_H_
#define AGENTS_SDK_CPP_SRC_OUTBOX_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include "unoref/agent.h"

namespace unoref::sdk {

// Groups answers into few messages, which is what makes the stream fast. Their
// clock runs while they wait, so a thread of its own sends any that are kept
// waiting behind a slow decision.
class Outbox {
 public:
  // `write` returns false once the stream is broken. No answer waits longer
  // than about twice `patience`.
  Outbox(std::function<bool(const agent::v1::PlayResponse&)> write,
         std::chrono::microseconds patience);
  ~Outbox();

  // The last answer of a batch sends them all.
  void Add(uint64_t id, Answer answer, bool last);
  bool broken() const { return broken_; }

 private:
  void Watch();
  void Send();

  std::function<bool(const agent::v1::PlayResponse&)> write_;
  std::chrono::microseconds patience_;
  std::atomic<bool> broken_ = false;

  std::mutex mutex_;
  std::condition_variable wake_;
  agent::v1::PlayResponse ready_;
  int64_t messages_sent_ = 0;
  bool watching_ = false;
  bool closing_ = false;
  std::thread watcher_;
};

// Cuts the note to what the log keeps, and makes it valid UTF-8, without which
// the whole message could not be decoded.
void FillResponse(Answer answer, agent::v1::DecideResponse& response);

}  // namespace unoref::sdk

#endif  // AGENTS_SDK_CPP_SRC_OUTBOX_H_
