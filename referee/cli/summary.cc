#include "referee/cli/summary.h"

#include <array>
#include <cmath>
#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "replay/json.h"

namespace unoref {
namespace {

// Adding zero turns -0 into 0.
double Rounded(double value) { return std::round(value * 100) / 100 + 0.0; }

double Milliseconds(std::chrono::microseconds duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

Json RowJson(const Tournament& tournament, const Standing& row) {
  const Tally& tally = tournament.tally(row.agent);
  return {{"rank", row.rank},
          {"agent", tournament.plan().name(row.agent)},
          {"matches", tally.matches},
          {"wins", tally.wins},
          {"rating", Rounded(row.rating)},
          {"rating_low", Rounded(row.rating - row.margin)},
          {"rating_high", Rounded(row.rating + row.margin)},
          {"illegal", tally.illegal},
          {"timeouts", tally.timeouts},
          {"missed_uno", tally.missed_uno},
          {"forfeits", tally.forfeits},
          {"retired", tally.retired},
          {"think_ms_median", Milliseconds(tally.Think(0.5))},
          {"think_ms_p99", Milliseconds(tally.Think(0.99))}};
}

Json SummaryJson(const RunState& state,
                 const std::vector<Standing>& standings) {
  const Tournament& tournament = *state.tournament;
  Json json = {
      {"complete", state.file.matches_hash().has_value()},
      {"matches", tournament.matches()},
      {"rounds", tournament.rounds()},
      {"decisions", tournament.decisions()},
      {"seconds", std::chrono::duration<double>(state.file.played()).count()},
      {"digest", ToHex(tournament.digest())},
      {"seal", ToHex(state.file.seal())},
      {"commitment", ToHex(state.plan->commitment)}};
  if (const auto& test = tournament.test()) {
    json["verdict"] = std::array{
        "undecided", "better", "not_better"}[static_cast<int>(test->verdict())];
  }
  for (const Standing& row : standings) {
    json["standings"].push_back(RowJson(tournament, row));
  }
  return json;
}

std::string CsvCell(const Json& value) {
  if (!value.is_string()) return Dump(value);
  // Names hold no comma or quote, but a spreadsheet would take one that starts
  // with a minus for a formula.
  const auto text = value.get<std::string>();
  return absl::StartsWith(text, "-") ? "'" + text : text;
}

std::string Csv(const Json& rows) {
  std::vector<std::string> cells;
  for (const auto& column : rows[0].items()) cells.push_back(column.key());
  std::string csv = absl::StrJoin(cells, ",") + "\r\n";
  for (const Json& row : rows) {
    cells.clear();
    for (const Json& value : row) cells.push_back(CsvCell(value));
    csv += absl::StrJoin(cells, ",") + "\r\n";
  }
  // Excel reads a file as UTF-8 only after a byte order mark.
  const bool ascii =
      std::ranges::all_of(csv, [](char c) { return (c & 0x80) == 0; });
  return ascii ? csv : "\xEF\xBB\xBF" + csv;
}

}  // namespace

void PrintSummary(RunState& state, const std::string& folder,
                  const Arguments& arguments) {
  state.tournament->CountStragglers();
  const std::vector<Standing> standings = Standings(*state.tournament);
  if (arguments.Switch("csv")) {
    std::cout << Csv(SummaryJson(state, standings)["standings"]);
  } else if (arguments.Switch("json")) {
    std::cout << Dump(SummaryJson(state, standings)) << "\n";
  } else {
    std::cout << SummaryText(state, standings, folder);
  }
}

}  // namespace unoref
