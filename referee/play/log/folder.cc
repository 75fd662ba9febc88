#include "referee/play/log/folder.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace unoref {

std::string SegmentName(int segment) {
  return absl::StrFormat("matches-%05d%s", segment, kLogSuffix);
}

std::optional<int> ParseSegmentName(absl::string_view name) {
  const absl::string_view digits =
      absl::StripSuffix(absl::StripPrefix(name, "matches-"), kLogSuffix);
  int segment = 0;
  if (digits.size() != 5 || !absl::SimpleAtoi(digits, &segment) ||
      segment < 0 || SegmentName(segment) != name) {
    return std::nullopt;
  }
  return segment;
}

}  // namespace unoref
