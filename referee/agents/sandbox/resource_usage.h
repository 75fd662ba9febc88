// What a sandbox uses, as its init sees it in /proc and in its file systems.
#pragma once

#include <chrono>
#include <cstdint>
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

}  // namespace unoref
