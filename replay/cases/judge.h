// Settles "what happens if...": plays a written case (docs/cases.md) on the
// same engine that referees matches.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace unoref {

inline constexpr size_t kMaxCaseSize = size_t{8} << 20;

struct CaseResult {
  std::string name;
  std::string state;  // One line of JSON.
  // How the state differs from the case's `expect`.
  std::vector<std::string> differences;
};

// Takes any text at all.
absl::StatusOr<CaseResult> Judge(absl::string_view line);

}  // namespace unoref
