// What a sandbox has room for, and where things are inside it. The referee and
// the init both go by these.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"

namespace unoref {

inline constexpr int64_t kMiB = 1 << 20;

enum class Job : uint8_t { kRun, kBuild };

// Those that the operator chooses, for a running bot.
struct Caps {
  // From a header's numbers, in which 0 stands for the default.
  static Caps Of(int mebibytes, int cores) {
    return {mebibytes > 0 ? mebibytes : Caps().mebibytes, std::max(cores, 1)};
  }

  int64_t MaxMemory(Job job) const {
    return std::max(mebibytes, job == Job::kRun ? 0 : 2048) * kMiB;
  }

  int mebibytes = 512;
  int cores = 1;
};

constexpr int64_t MaxTemporary(Job job) {
  return (job == Job::kRun ? 64 : 512) * kMiB;
}
inline constexpr int kMaxThreads = 128;
// What a build may add to its folder.
inline constexpr int64_t kMaxGrowth = 256 * kMiB;
inline constexpr std::chrono::minutes kMaxBuildTime(10);

// A build of many processes then takes little from bots that are being timed.
inline constexpr int kBuildNiceness = 10;

// Clauses that follow an agent's name.
inline std::string PassedCap(int64_t cap, absl::string_view of_what) {
  return absl::StrCat("went past the sandbox's cap of ", cap, " ", of_what);
}
inline std::string PassedGrowthCap() {
  return PassedCap(kMaxGrowth / kMiB, "MiB added to its folder");
}

inline constexpr uid_t kNobody = 65534;
inline constexpr const char* kBotFolder = "/bot";
// In a build, kBotFolder is a copy of this.
inline constexpr const char* kSourceFolder = "/source";
inline constexpr const char* kBotSocket = "/tmp/.unoref-socket";
inline constexpr int kBotPort = 7000;

}  // namespace unoref
