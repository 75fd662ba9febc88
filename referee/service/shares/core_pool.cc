#include "referee/service/shares/core_pool.h"

#include <chrono>
#include <utility>

namespace unoref {

CorePool::Claim::Claim(CorePool& pool, const std::string& owner,
                       CoreShares::Kind kind, int each)
    : pool_(pool) {
  const MutexLock lock(pool_.mutex_);
  job_ = pool_.shares_.Join(owner, kind, each);
}

CorePool::Claim::~Claim() {
  const MutexLock lock(pool_.mutex_);
  pool_.shares_.Leave(job_, pool_.clock_.Now());
  pool_.freed_.notify_all();
}

CoreClaim::Grant CorePool::Claim::Renew(int wanted, int busy) {
  const MutexLock lock(pool_.mutex_);
  for (bool waited = false;; waited = true) {
    if (cancelled_) wanted = busy = 0;
    const int free = pool_.shares_.free();
    const Grant grant =
        pool_.shares_.Renew(job_, wanted, busy, pool_.clock_.Now());
    if (pool_.shares_.free() > free) pool_.freed_.notify_all();
    const bool was_paused = std::exchange(paused_, grant.pause);
    const bool stuck =
        grant.pause ? was_paused : wanted > 0 && grant.cores + busy == 0;
    if (!stuck || waited) return grant;
    pool_.freed_.wait_for(pool_.mutex_, std::chrono::milliseconds(20));
  }
}

void CorePool::Claim::Cancel() {
  cancelled_ = true;
  pool_.freed_.notify_all();
}

Duration CorePool::Claim::TakeUsed() {
  const MutexLock lock(pool_.mutex_);
  return pool_.shares_.TakeUsed(job_, pool_.clock_.Now());
}

}  // namespace unoref
