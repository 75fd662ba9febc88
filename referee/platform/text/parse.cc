#include "referee/platform/text/parse.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

std::string Fold(absl::string_view text) {
  std::string folded = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
  std::ranges::replace(folded, '-', '_');
  return folded;
}

size_t EditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

absl::StatusOr<int> ParseChoice(absl::string_view noun, absl::string_view text,
                                absl::Span<const absl::string_view> choices) {
  const std::string folded = Fold(text).substr(0, 100);
  const auto* same = std::ranges::find(choices, folded, Fold);
  if (same != choices.end()) return same - choices.begin();
  const auto distance = [&](absl::string_view choice) {
    return EditDistance(folded, Fold(choice));
  };
  const auto* nearest = std::ranges::min_element(choices, {}, distance);
  if (distance(*nearest) <= 1 + folded.size() / 4) {
    return BadInput("unknown ", noun, " ", Quoted(text), "; did you mean ",
                    Quoted(*nearest), "?");
  }
  return BadInput("unknown ", noun, " ", Quoted(text),
                  "; choose from: ", absl::StrJoin(choices, ", "));
}

absl::StatusOr<int> ParseInt(absl::string_view text, int least, int most) {
  int value = 0;
  if (absl::SimpleAtoi(text, &value) && least <= value && value <= most) {
    return value;
  }
  return BadInput(Quoted(text), " is not a whole number from ", least, " to ",
                  most);
}

absl::StatusOr<double> ParseReal(absl::string_view text, int least, int most) {
  double value = 0;
  if (absl::SimpleAtod(text, &value) && least <= value && value <= most) {
    return value;
  }
  return BadInput(Quoted(text), " is not a number from ", least, " to ", most);
}

absl::StatusOr<bool> ParseBool(absl::string_view text) {
  const std::string word = Fold(text);
  if (word == "on" || word == "off") return word == "on";
  bool value = false;
  if (absl::SimpleAtob(word, &value)) return value;
  return BadInput(Quoted(text), " is neither true nor false");
}

absl::StatusOr<std::chrono::microseconds> ParseDuration(
    absl::string_view text) {
  std::string compact = Fold(text);
  std::erase(compact, ' ');
  absl::Duration duration;
  if (!absl::ParseDuration(compact, &duration)) {
    return BadInput(Quoted(text),
                    " is not a duration; give a number with a unit, such as "
                    "500us, 250ms or 1.5s");
  }
  if (duration > absl::Hours(24)) {
    return BadInput(Quoted(text), " is longer than the limit of 24h");
  }
  return absl::ToChronoMicroseconds(duration);
}

absl::StatusOr<absl::string_view> WithoutByteOrderMark(absl::string_view text) {
  if (absl::StartsWith(text, "\xFF\xFE") ||
      absl::StartsWith(text, "\xFE\xFF")) {
    return BadInput("the file is in UTF-16; save it as UTF-8");
  }
  return absl::StripPrefix(text, "\xEF\xBB\xBF");
}

}  // namespace unoref
