// What a sandbox uses, as its init sees it in /proc and in its file systems.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "referee/agents/sandbox/caps.h"

namespace unoref {

class ResourceUsage {
 public:
  // Counts every process but the caller, which must be process 1.
  ResourceUsage();

  // Of those that have ended too, and of the caller, which copies their output.
  std::chrono::nanoseconds processor_time() const { return processor_time_; }

  // In bytes. A page that processes share counts in each of them.
  int64_t rough_memory() const { return rough_memory_; }

  // The cap that has been passed, as a clause that follows the agent's name.
  std::optional<std::string> FindBreach(Job job, const Caps& caps) const;

  // The scheduler shares out time by threads. If many are busy, this lowers
  // their priority until together they count as one more than `cores`.
  void LimitWeight(int cores) const;

 private:
  int64_t Memory(bool exactly) const;

  int64_t rough_memory_ = 0;

  std::vector<std::string> processes_;  // Their folders.
  int64_t threads_ = 0;
  std::chrono::nanoseconds processor_time_{0};
};

// The bytes that a process and its descendants have to themselves.
int64_t MemoryOfTree(pid_t root);

// How the kernel has served a sandbox's threads, as the referee sees it.
struct ThreadTimes {
  struct Thread {
    std::chrono::nanoseconds running;
    std::chrono::nanoseconds waiting;  // For a core, while it could have run.
  };

  // `proc` is a path to the sandbox's /proc.
  static ThreadTimes Read(const std::string& proc);

  // What they have run since then together, and the longest that one has
  // waited.
  Thread Since(const ThreadTimes& earlier) const;

  std::map<std::string, Thread> threads;
};

}  // namespace unoref
