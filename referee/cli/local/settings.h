// The flags that `run` and `compare` share, and the settings that they make.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/tournament/plan.h"
#include "referee/play/tournament/run_settings.h"

namespace unoref {

std::vector<Flag> PlayFlags();
Flag MoveTimeFlag();
Flag StartTimeFlag();
Flag SandboxFlag();

// `--rules` and `--rule`, after the prefix.
absl::StatusOr<Options> ReadRuleFlags(const Arguments& arguments,
                                      const std::string& prefix);

absl::StatusOr<Timing> ReadTiming(const Arguments& arguments,
                                  Timing timing = kDefaultTiming);

absl::Status ReadSchedule(const Arguments& arguments, stored::Schedule& out);

// Everything but the schedule.
absl::StatusOr<RunSettings> ReadRunSettings(const Arguments& arguments,
                                            const std::vector<Value>& agents);

}  // namespace unoref
