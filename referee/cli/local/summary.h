// The summary that `run`, `compare`, `resume`, `standings` and `merge` print.
#pragma once

#include <string>

#include "referee/cli/flags/arguments.h"
#include "referee/play/tournament/run.h"
#include "replay/transcript/json.h"

namespace unoref {

// Objects with the same keys, as a table for a spreadsheet.
std::string Csv(const Json& rows);

Flag AdjustLuckFlag();

// As text, or as the switches "json", "csv" and "adjust-luck" ask. The state
// takes no more results afterwards.
absl::Status PrintSummary(RunState& state, const std::string& folder,
                          const Arguments& arguments);

}  // namespace unoref
