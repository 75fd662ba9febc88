#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "referee/play/log/frame.h"

namespace unoref {

// Something wrong with a log, and where.
struct Problem {
  static Problem InFrame(const std::string& file, const Frame& frame,
                         absl::string_view what) {
    return {file, frame.match, 0,
            absl::StrCat("the frame at byte ", frame.offset, " ", what)};
  }

  std::string ToText() const {
    std::string text = file;
    if (match > 0) absl::StrAppend(&text, ", match ", match);
    if (event > 0) absl::StrAppend(&text, ", event ", event);
    return absl::StrCat(text, ": ", reason);
  }

  std::string file;
  int match = 0;      // 0 if it concerns no one match.
  int64_t event = 0;  // Counted from 1 in the match; 0 if no one event.
  std::string reason;
};

}  // namespace unoref
