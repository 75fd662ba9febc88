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

absl::StatusOr<std::string> ParseDateTime(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  const size_t end =
      std::min(text.find_first_not_of("0123456789:.", 11), text.size());
  std::string local(text.substr(0, std::min(end, text.find('.'))));
  if (local.size() > 10) local[10] = 'T';
  absl::CivilSecond civil;
  if (!absl::StrContains(local, ':') || local.find('-') != 4 ||
      !absl::ParseLenientCivilTime(local, &civil)) {
    return BadInput(
        Quoted(text),
        " is not a date and a time, such as 2027-03-01 17:00 Europe/Berlin");
  }
  const std::string name(absl::StripAsciiWhitespace(text.substr(end)));
  absl::TimeZone zone;
  if (absl::Time shifted; absl::ParseTime("%Ez", name, &shifted, nullptr) &&
                          !absl::StrContains(name, "infinite")) {
    zone = absl::FixedTimeZone(-absl::ToUnixSeconds(shifted));
  } else if (name != "UTC" &&
             (name.find_first_of(".:") != std::string::npos ||
              !absl::StrContains(name, '/') || name[0] == '/' ||
              !absl::LoadTimeZone(name, &zone))) {
    return BadInput(Quoted(text),
                    name.empty() ? " has no time zone"
                                 : " has no time zone that is known here",
                    "; end it with one such as Europe/Berlin, UTC or +01:00");
  }
  if (zone.At(civil).kind != absl::TimeZone::TimeInfo::UNIQUE) {
    return BadInput(Quoted(text),
                    " falls in the hour when the clocks change; give an "
                    "offset, such as +01:00");
  }
  return absl::FormatTime(absl::RFC3339_sec, absl::FromCivil(civil, zone),
                          zone);
}

absl::Status CheckLine(absl::string_view text, size_t most) {
  if (text.size() > most)
    return BadInput(Quoted(text), " has over ", most, " bytes");
  if (Printable(text) == text) return absl::OkStatus();
  return BadInput(Quoted(text),
                  " must be one line of UTF-8, with no control characters");
}

absl::StatusOr<absl::string_view> WithoutByteOrderMark(absl::string_view text) {
  if (absl::StartsWith(text, "\xFF\xFE") ||
      absl::StartsWith(text, "\xFE\xFF")) {
    return BadInput("the file is in UTF-16; save it as UTF-8");
  }
  return absl::StripPrefix(text, "\xEF\xBB\xBF");
}

}  // namespace unoref
