#include "referee/platform/text/display.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "referee/platform/text/unicode.h"

namespace unoref {
namespace {

std::string Escape(absl::string_view text, absl::string_view kept) {
  std::string escaped;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    const absl::string_view bytes = text.substr(0, character.size);
    if (character.printable || absl::StrContains(kept, bytes)) {
      absl::StrAppend(&escaped, bytes);
    } else {
      for (const char byte : bytes) {
        absl::StrAppendFormat(&escaped, "\\x%02x", static_cast<uint8_t>(byte));
      }
    }
    text.remove_prefix(character.size);
  }
  return escaped;
}

}  // namespace

std::string Printable(absl::string_view text) { return Escape(text, ""); }

std::string PrintableLines(absl::string_view text) {
  return Escape(text, "\n\t");
}

std::string Quoted(absl::string_view text) {
  const absl::string_view start = Shortened(text, 120);
  return absl::StrCat("'", Printable(start),
                      start.size() < text.size() ? "...'" : "'");
}

std::string ShellWord(absl::string_view text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_-./:=@+,", c);
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) {
    return std::string(text);
  }
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

std::string WithCommas(int64_t number) {
  std::string digits = absl::StrCat(number);
  const int first = number < 0 ? 1 : 0;
  for (auto at = std::ssize(digits) - 3; at > first; at -= 3) {
    digits.insert(digits.begin() + at, ',');
  }
  return digits;
}

std::string Count(int64_t number, absl::string_view noun) {
  const char* plural = absl::EndsWith(noun, "ch") ? "es" : "s";
  return absl::StrCat(WithCommas(number), " ", noun, number == 1 ? "" : plural);
}

std::string FirstFew(const std::vector<std::string>& names) {
  const int64_t shown = std::min<int64_t>(std::ssize(names), 10);
  std::string text =
      Printable(absl::StrJoin(names.begin(), names.begin() + shown, ", "));
  if (shown == std::ssize(names)) return text;
  return absl::StrCat(text, " and ", WithCommas(std::ssize(names) - shown),
                      " more");
}

std::string FormatDuration(std::chrono::microseconds duration) {
  const auto micros = static_cast<double>(duration.count());
  if (micros < 999.5) return absl::StrFormat("%.3gus", micros);
  if (micros < 999.5e3) return absl::StrFormat("%.3gms", micros / 1e3);
  if (micros < 100e6) return absl::StrFormat("%.3gs", micros / 1e6);
  return absl::StrFormat("%.0fs", micros / 1e6);
}

std::string Wrapped(absl::string_view text, size_t width,
                    absl::string_view indent) {
  std::string lines;
  size_t column = 0;
  for (const absl::string_view word : absl::StrSplit(text, ' ')) {
    if (column > 0 && column + DisplayWidth(word) > width) {
      absl::StrAppend(&lines, "\n", indent);
      column = 0;
    }
    absl::StrAppend(&lines, column > 0 ? " " : "", word);
    column += DisplayWidth(word) + 1;
  }
  return lines;
}

std::string FormatLabelled(const std::vector<std::vector<std::string>>& rows) {
  const std::string indent(12, ' ');
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    absl::StrAppendFormat(&text, "  %-10s%s\n", row[0],
                          Wrapped(row[1], 80 - indent.size(), indent));
  }
  return text;
}

std::string FormatTable(absl::string_view alignment,
                        const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], DisplayWidth(row[i]));
    }
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - DisplayWidth(row[i]), ' ');
      absl::StrAppend(&line,
                      alignment[i] == 'l' ? row[i] + padding : padding + row[i],
                      "  ");
    }
    absl::StrAppend(&table, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return table;
}

}  // namespace unoref
