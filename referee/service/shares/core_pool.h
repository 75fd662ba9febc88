#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>

#include "referee/platform/threads/mutex.h"
#include "referee/service/shares/core_shares.h"
namespace unoref {

// A worker's cores, for any threads at once.
class CorePool {
 public:
  class Claim final : public CoreClaim {
   public:
    // The job counts in units of `each` cores, which is what one of its bots
    // may use.
    Claim(CorePool& pool, const std::string& owner, CoreShares::Kind kind,
          int each = 1);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() override;

    Grant Renew(int wanted, int busy) override;
    bool cancelled() const override { return cancelled_; }

    // These may be called from another thread.
    void Cancel();
    Duration TakeUsed();

   private:
    CorePool& pool_;

    int job_;
    bool paused_ = false;
    std::atomic<bool> cancelled_ = false;
  };

  explicit CorePool(int cores) : cores_(cores), shares_(cores) {}

  int size() const { return cores_; }

 private:
  const int cores_;
  const SteadyClock clock_;
  Mutex mutex_;
  std::condition_variable_any freed_;
  CoreShares shares_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
