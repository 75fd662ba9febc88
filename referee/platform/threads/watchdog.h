#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <set>
#include <thread>

#include "referee/platform/threads/mutex.h"
namespace unoref {

// Ends waits that have no limit of their own, from a thread of its own. This
// header must stay valid C++17, for storage/database.cc.
class Watchdog {
 public:
  class Watch {
   public:
    // `interrupt` must be quick. It is never called once this is destroyed.
    Watch(Watchdog& watchdog, std::function<void()> interrupt);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    // Interrupts a little after that long, unless one of these is called first.
    void Expect(std::chrono::milliseconds within);
    void ExpectNothing();

    bool interrupted() const { return interrupted_; }

   private:
    friend class Watchdog;
    using Time = std::chrono::steady_clock::time_point;

    Watchdog& watchdog_;
    const std::function<void()> interrupt_;
    std::atomic<Time> deadline_ = Time::max();
    std::atomic<bool> interrupted_ = false;
  };

  Watchdog() : thread_([this] { Run(); }) {}
  ~Watchdog();

 private:
  void Run();

  Mutex mutex_;
  std::condition_variable_any stop_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::set<Watch*> watches_ ABSL_GUARDED_BY(mutex_);
  std::thread thread_;
};

}  // namespace unoref
