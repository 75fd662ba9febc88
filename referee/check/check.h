// Examines an agent under every preset, and says what it got wrong.
#pragma once

#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"
#include "referee/platform/threads/core_claim.h"
#include "referee/play/match/clock.h"
#include "replay/transcript/json.h"

namespace unoref {

struct CheckReport {
  bool ok;
  std::string text;
  Json json;
  int peak_mebibytes;
};

// With `only`, those rules stand in for the presets. With no clock, the agent's
// output goes to the terminal.
absl::StatusOr<CheckReport> CheckAgent(
    const Spec& spec, const Timing& timing, const std::optional<Options>& only,
    absl::FunctionRef<void(absl::string_view preset, bool ok)> on_preset,
    CoreClaim* claim = nullptr);

}  // namespace unoref
