#pragma once

#include <deque>
#include <functional>
#include <future>
#include <utility>

namespace unoref {

// Runs each job on a thread of its own, and gives the results to `take` in the
// order of the jobs, on the caller's thread.
template <typename Result>
class OrderedJobs {
 public:
  // With one thread, a job runs on the caller's too.
  OrderedJobs(int threads, std::function<void(Result)> take)
      : threads_(threads), take_(std::move(take)) {}

  // One more job runs than there are threads, so that none idles while a result
  // is taken.
  void Add(std::function<Result()> job) {
    started_.push_back(
        std::async(threads_ > 1 ? std::launch::async : std::launch::deferred,
                   std::move(job)));
    if (std::ssize(started_) > threads_) TakeFirst();
  }

  void Finish() {
    while (!started_.empty()) TakeFirst();
  }

 private:
  void TakeFirst() {
    take_(started_.front().get());
    started_.pop_front();
  }

  const int threads_;
  const std::function<void(Result)> take_;
  std::deque<std::future<Result>> started_;
};

}  // namespace unoref
