#include "referee/system/thread_pool.h"

namespace unoref {

void ThreadPool::Add(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  if (jobs_.size() > idle_ && threads_.size() < max_threads_) {
    threads_.emplace_back([this] { Work(); });
  }
  changed_.notify_one();
}

void ThreadPool::Join() {
  std::vector<std::jthread> joined;  // After the lock is released.
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  joined.swap(threads_);
  changed_.notify_all();
}

void ThreadPool::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    changed_.wait(lock, [&] { return stopping_ || !jobs_.empty(); });
    --idle_;
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

}  // namespace unoref
