#include "referee/cli/local/summary.h"

#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "referee/cli/local/progress.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/text/csv.h"
#include "referee/platform/text/display.h"
#include "referee/play/log/disk_folder.h"
#include "replay/results/adjusted.h"
#include "replay/results/results.h"
#include "replay/results/summary_text.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

std::string NextSteps(const RunState& state, const std::string& folder) {
  const std::string path = Printable(ShellWord(folder));
  std::string text;
  if (!state.file.matches_hash()) {
    text = "The run is unfinished. To go on: unoref resume " + path + "\n";
  }
  if (const auto& fault = state.tournament->first_fault()) {
    absl::StrAppend(&text, "\nThe first fault was by ",
                    state.plan->name(fault->agent),
                    ". To see it:\n  unoref replay ", path, " --match ",
                    fault->match, "\n");
  }
  return text;
}

absl::Status TakeOutLuck(const Tournament& tournament, const std::string& path,
                         Report& report) {
  ASSIGN_OR_RETURN(const auto folder, DiskFolder::Open(path));
  const SteadyClock clock;
  const Duration began = clock.Now();
  Progress progress(0, /*enabled=*/true);
  const auto draw = [&](int matches) {
    if (matches % 16 == 0)
      progress.Draw(matches, tournament.matches(), clock.Now() - began);
  };
  return At(path,
            AdjustForLuck(*folder, tournament, CoreCount(), draw, report));
}

}  // namespace

std::string Csv(const Json& rows) {
  if (rows.empty()) return "";
  std::vector<std::string> cells;
  for (const auto& column : rows[0].items())
    cells.push_back(CsvText(column.key()));
  std::string csv = absl::StrJoin(cells, ",") + "\r\n";
  for (const Json& row : rows) {
    cells.clear();
    for (const Json& value : row) {
      cells.push_back(value.is_string() ? CsvText(value.get<std::string>())
                      : value.is_null() ? ""
                                        : Dump(value));
    }
    csv += absl::StrJoin(cells, ",") + "\r\n";
  }
  // Excel reads a file as UTF-8 only after a byte order mark.
  const bool ascii =
      std::ranges::all_of(csv, [](char c) { return (c & 0x80) == 0; });
  return ascii ? csv : "\xEF\xBB\xBF" + csv;
}

Flag AdjustLuckFlag() {
  return {"adjust-luck", Flag::Type::kSwitch, "",
          "Also give the ratings with the luck of the cards taken out"};
}

absl::Status PrintSummary(RunState& state, const std::string& folder,
                          const Arguments& arguments) {
  state.tournament->CountStragglers();
  Report report = MakeReport(state, Standings(*state.tournament));
  if (arguments.Switch("adjust-luck"))
    RETURN_IF_ERROR(TakeOutLuck(*state.tournament, folder, report));
  if (arguments.Switch("csv")) {
    std::cout << Csv(ToJson(report.summary())["standings"]);
  } else if (arguments.Switch("json")) {
    std::cout << Dump(ToJson(report.summary())) << "\n";
  } else {
    std::cout << SummaryText(report) << NextSteps(state, folder);
  }
  return absl::OkStatus();
}

}  // namespace unoref
