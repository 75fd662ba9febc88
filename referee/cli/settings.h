// The flags that `run` and `compare` share, and the header that they make.
#ifndef REFEREE_CLI_SETTINGS_H_
#define REFEREE_CLI_SETTINGS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "referee/cli/arguments.h"
#include "referee/tournament/plan.h"

namespace unoref {

std::vector<Flag> PlayFlags();
Flag MoveTimeFlag();
Flag StartTimeFlag();
Flag SandboxFlag();
Flag ConcurrencyFlag();

absl::StatusOr<Timing> ReadTiming(const Arguments& arguments,
                                  Timing timing = kDefaultTiming);

// Everything but the schedule.
absl::StatusOr<stored::Header> ReadHeader(const Arguments& arguments,
                                          const std::vector<Value>& agents);

// 0 leaves the choice to the driver.
absl::StatusOr<int> ReadConcurrency(const Arguments& arguments);

}  // namespace unoref

#endif  // REFEREE_CLI_SETTINGS_H_
