// Examines an agent under every preset, and says what it got wrong.
#ifndef REFEREE_CHECK_CHECK_H_
#define REFEREE_CHECK_CHECK_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "referee/transport/spec.h"
#include "replay/json.h"

namespace unoref {

struct CheckReport {
  bool ok;
  std::string text;
  Json json;
};

// With no clock, the agent's output goes to the terminal.
absl::StatusOr<CheckReport> CheckAgent(
    const Spec& spec, const Timing& timing,
    absl::FunctionRef<void(absl::string_view preset, bool ok)> on_preset);

}  // namespace unoref

#endif  // REFEREE_CHECK_CHECK_H_
