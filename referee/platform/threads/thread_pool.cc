#include "referee/platform/threads/thread_pool.h"

namespace unoref {

void ThreadPool::Add(std::function<void()> job) {
  const MutexLock lock(mutex_);
  jobs_.push_back(std::move(job));
  if (jobs_.size() > idle_ && threads_.size() < max_threads_) {
    threads_.emplace_back([this] { Work(); });
  }
  changed_.notify_one();
}

void ThreadPool::Join() {
  std::vector<std::jthread> joined;  // After the lock is released.
  const MutexLock lock(mutex_);
  stopping_ = true;
  joined.swap(threads_);
  changed_.notify_all();
}

void ThreadPool::Work() {
  MutexLock lock(mutex_);
  while (true) {
    ++idle_;
    while (!stopping_ && jobs_.empty()) changed_.wait(mutex_);
    --idle_;
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.Unlock();
    job();
    lock.Lock();
  }
}

}  // namespace unoref
