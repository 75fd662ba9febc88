#include "referee/platform/text/csv.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "referee/platform/status.h"

namespace unoref {

absl::StatusOr<std::vector<CsvRow>> SplitCsv(absl::string_view text,
                                             char separator) {
  std::vector<CsvRow> rows = {{""}};
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    std::string& cell = rows.back().back();
    if (c == '"' && quoted && next == '"') {
      cell += text[++at];
    } else if (c == '"' &&
               (quoted || absl::StripLeadingAsciiWhitespace(cell).empty())) {
      quoted = !quoted;
    } else if (quoted || (c != separator && c != '\r' && c != '\n')) {
      cell += c;
    } else if (c == separator) {
      rows.back().emplace_back();
    } else if (c == '\n' || next != '\n') {
      rows.push_back({""});
    }
  }
  if (quoted) return BadInput("row ", rows.size(), ": a quote is never closed");
  return rows;
}

std::string CsvText(absl::string_view text) {
  // Where the separator is another, a cell begins after each of those.
  std::string cell;
  bool begins = true;
  for (const char c : text) {
    if (begins && absl::StrContains("=+-@", c)) cell += '\'';
    cell += c;
    begins =
        absl::StrContains(";\t\r\n", c) || (begins && (c == ' ' || c == '"'));
  }
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  return "\"" + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + "\"";
}

}  // namespace unoref
