// Whether the machine has run short of something. No agent may be blamed for
// what fails then.
#pragma once

#include <cstdint>

#include "absl/status/status.h"

namespace unoref {

struct Headroom {
  int files;
  int threads;
  int mebibytes;
};

// With less than this, a process that is running may be stuck.
inline constexpr Headroom kRoomToRun = {2, 1, 8};
// With less than this, one may have failed to start, or given back as it died
// what was too little.
inline constexpr Headroom kRoomToStart = {48, 32, 256};

// Takes that much and a port, and gives it all back. The error is Unavailable,
// and names the limit and how to raise it.
absl::Status CheckHeadroom(const Headroom& wanted);

// Notices the kernel killing processes for want of memory.
class OomWatch {
 public:
  OomWatch();

  // Kills from before the last call but one are forgotten.
  void Tick();
  absl::Status Check() const;

 private:
  int64_t forgotten_;
  int64_t at_last_tick_;
};

// If this process itself gets no memory or no thread, it says so and exits with
// `status`, where it would abort.
void ExitOnShortage(int status);

}  // namespace unoref
