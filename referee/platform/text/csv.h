// Tables as spreadsheets save them (RFC 4180). No library for this is in both
// Debian and conda-forge.

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
namespace unoref {

using CsvRow = std::vector<std::string>;

// A blank line is a row too, so that rows have the numbers that a spreadsheet
// shows.
absl::StatusOr<std::vector<CsvRow>> SplitCsv(absl::string_view text,
                                             char separator);

// A cell that no spreadsheet takes for a formula.
std::string CsvText(absl::string_view text);

}  // namespace unoref
