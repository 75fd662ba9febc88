#ifndef REFEREE_SYSTEM_THREAD_POOL_H_
#define REFEREE_SYSTEM_THREAD_POOL_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace unoref {

// Begins jobs in the order given, on threads that it starts as it needs them.
class ThreadPool {
 public:
  explicit ThreadPool(size_t max_threads) : max_threads_(max_threads) {}
  ~ThreadPool() { Join(); }

  void Add(std::function<void()> job);

  // Waits until every job has run. None may be added after this is called.
  void Join();

 private:
  void Work();

  const size_t max_threads_;
  std::mutex mutex_;  // Guards all below.
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::jthread> threads_;
  size_t idle_ = 0;
  bool stopping_ = false;
};

}  // namespace unoref

#endif  // REFEREE_SYSTEM_THREAD_POOL_H_
