#include "referee/cli/local/machine_use.h"

#include "referee/agents/sandbox/cgroup.h"
#include "referee/platform/system/cores.h"

namespace unoref {

std::vector<Flag> MachineUseFlags() {
  using enum Flag::Type;
  return {
      {"concurrency", kNumber, "N", "The matches in progress at once",
       "chosen for speed"},
      {"max-agents", kNumber, "N", "The most agents to have running at once",
       "as many as fit --memory"},
      {"memory", kNumber, "MIB",
       "The memory for all running agents together, in MiB",
       "a quarter of the machine's"},
      {"drivers", kNumber, "N", "The threads that talk to agents",
       "one for every two cores, up to 8"}};
}

absl::StatusOr<MachineUse> ReadMachineUse(const Arguments& arguments) {
  MachineUse use;
  ASSIGN_OR_RETURN(use.concurrency,
                   arguments.Int("concurrency", 1, kMaxConcurrency, 0));
  ASSIGN_OR_RETURN(use.drivers, arguments.Int("drivers", 1, 64, 0));
  ASSIGN_OR_RETURN(use.budget.agents,
                   arguments.Int("max-agents", 1, kMaxAgents, 0));
  ASSIGN_OR_RETURN(use.budget.mebibytes,
                   arguments.Int("memory", 16, 1 << 30,
                                 static_cast<int>(UsableMebibytes() / 4)));
  use.budget.cores = CoreCount();
  return use;
}

}  // namespace unoref
