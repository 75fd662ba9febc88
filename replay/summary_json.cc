#include "replay/summary_json.h"

#include <array>
#include <cmath>

namespace unoref {
namespace {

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

}  // namespace

// Adding zero turns -0 into 0.
double Rounded(double value) { return std::round(value * 100) / 100 + 0.0; }

Json SummaryJson(const Tournament& tournament, const RunFile& file,
                 const std::vector<Standing>& standings) {
  Json json = {
      {"complete", file.matches_hash().has_value()},
      {"matches", tournament.matches()},
      {"rounds", tournament.rounds()},
      {"decisions", tournament.decisions()},
      {"seconds", std::chrono::duration<double>(file.played()).count()},
      {"digest", ToHex(tournament.digest())},
      {"seal", ToHex(file.seal())},
      {"commitment", ToHex(tournament.plan().commitment)}};
  if (const auto& test = tournament.test()) {
    json["verdict"] = std::array{
        "undecided", "better", "not_better"}[static_cast<int>(test->verdict())];
  }
  const auto& agents = tournament.plan().header.agents();
  const bool hosted = std::ranges::any_of(agents, &stored::Agent::version);
  json["standings"] = Json::array();
  for (const Standing& row : standings) {
    Json entry = RowJson(tournament, row);
    const stored::Agent& agent = agents[row.agent];
    if (hosted) entry["version"] = agent.version() > 0 ? agent.spec() : "";
    json["standings"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace unoref
