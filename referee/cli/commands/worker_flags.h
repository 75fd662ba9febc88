// The flags that `serve` and `worker` share.

#pragma once

#include <vector>

#include "referee/agents/sandbox/cgroup.h"
#include "referee/cli/local/resources.h"
#include "referee/platform/system/cores.h"
#include "referee/service/worker/worker.h"
namespace unoref {

inline Flag CoresFlag() {
  return {"cores", Flag::Type::kNumber, "N", "The cores for bots and builds",
          "all"};
}

inline Flag MemoryFlag() {
  return {"memory", Flag::Type::kNumber, "MIB",
          "The memory for all bots together, in MiB",
          "three quarters of the machine's"};
}

inline absl::StatusOr<Worker::Settings> ReadWorkerFlags(
    const Arguments& arguments) {
  Worker::Settings settings;
  ASSIGN_OR_RETURN(settings.cores,
                   arguments.Int("cores", 1, 1024, CoreCount()));
  ASSIGN_OR_RETURN(
      settings.mebibytes,
      arguments.Int("memory", 16, 1 << 30, UsableMebibytes() * 3 / 4));
  ASSIGN_OR_RETURN(const Resources resources, ReadResources(arguments));
  settings.runtimes = resources.runtimes;
  return settings;
}

}  // namespace unoref
