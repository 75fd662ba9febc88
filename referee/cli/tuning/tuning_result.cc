#include "referee/cli/tuning/tuning_result.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "referee/cli/tuning/steps.h"
#include "referee/platform/text/display.h"
#include "replay/results/results.h"

namespace unoref {

namespace {

Json NumbersJson(const stored::Header& header, const stored::Agent& agent) {
  Json values = Json::object();
  for (const auto& range : header.tuning().ranges()) {
    double value = 0;
    if (!absl::SimpleAtod(ValueOf(agent, range.name()), &value)) continue;
    values[range.name()] =
        range.whole() ? Json(std::llround(value)) : Json(value);
  }
  return values;
}

std::string Hanging(const std::string& text) {
  return Wrapped(Printable(text), 68, std::string(12, ' '));
}

}  // namespace

std::string DescribeTuning(const stored::Header& header) {
  const stored::Tuning& tuning = header.tuning();
  std::vector<std::string> ranges;
  for (const auto& range : tuning.ranges()) {
    ranges.push_back(absl::StrCat(
        range.name(), " (", range.whole() ? "whole, " : "",
        ParameterText(range.min()), " to ", ParameterText(range.max()), ")"));
  }
  std::vector<std::string> opponents;
  for (int agent = 0; agent + 1 < header.agents_size(); ++agent)
    opponents.push_back(header.agents(agent).spec());
  return absl::StrCat("Schedule    ", Count(TuningMatches(header), "match"),
                      ": ", tuning.steps(), " steps of ", tuning.candidates(),
                      " candidates, then a confirmation", "\nParameters  ",
                      Hanging(absl::StrJoin(ranges, ", ")), "\nAgainst     ",
                      Hanging(absl::StrJoin(opponents, ", ")), "\nRules       ",
                      DescribeOptions(ReadRules(header).value_or(Options())),
                      "\n");
}

Json TuningPlanJson(const stored::Header& header) {
  return {{"matches", TuningMatches(header)},
          {"steps", header.tuning().steps()},
          {"candidates", header.tuning().candidates()},
          {"defaults", NumbersJson(header, TunedAgent(header))}};
}

std::string TunedValues(const stored::Header& header,
                        const stored::Agent& agent) {
  return Hanging(absl::StrJoin(
      header.tuning().ranges(), " ", [&](std::string* out, const auto& range) {
        absl::StrAppend(out, range.name(), "=", ValueOf(agent, range.name()));
      }));
}

Json TuningResultJson(const stored::Header& header,
                      const Tournament& confirmation,
                      const TuningTotals& totals) {
  const int before = confirmation.plan().agents() - 1;
  const int tuned = before - 1;
  const stored::Agent& agent = confirmation.plan().header.agents(tuned);
  const Ratings ratings(confirmation.outcomes());
  const double gain = ratings.elo(tuned) - ratings.elo(before);
  const double margin = ratings.Margin(tuned, before);
  const char* clear = gain > 0 ? "better" : "worse";
  Json result = {
      {"parameters", NumbersJson(header, agent)},
      {"spec", agent.spec()},
      {"verdict", std::abs(gain) > margin ? clear : "undecided"},
      {"gain", Rounded(gain)},
      {"gain_low", Rounded(gain - margin)},
      {"gain_high", Rounded(gain + margin)},
      {"confirmation",
       {{"matches", confirmation.tally(tuned).matches},
        {"tuned_wins", confirmation.tally(tuned).wins},
        {"default_wins", confirmation.tally(before).wins},
        {"digest", ToHex(confirmation.digest())}}},
      {"faults", totals.faults},
      {"seconds", std::chrono::duration<double>(totals.played).count()}};
  result.update(TuningPlanJson(header));
  return result;
}

std::string TuningResultText(const stored::Header& header, const Json& result) {
  std::vector<std::vector<std::string>> rows = {
      {"Parameter", "Default", "Tuned", "Range", ""}};
  for (const auto& range : header.tuning().ranges()) {
    const double tuned = result["parameters"].value(range.name(), 0.0);
    rows.push_back(
        {Printable(range.name()),
         Printable(ValueOf(TunedAgent(header), range.name())),
         ParameterText(tuned),
         ParameterText(range.min()) + " to " + ParameterText(range.max()),
         tuned == range.min() || tuned == range.max() ? "at an end of its range"
                                                      : ""});
  }
  const Json& confirmation = result["confirmation"];
  const auto each = confirmation["matches"].get<int64_t>();
  const auto percent = [&](const char* wins) {
    return 100 * confirmation[wins].get<double>() / static_cast<double>(each);
  };
  const auto verdict = result["verdict"].get<std::string>();
  const auto faults = result["faults"].get<int64_t>();
  return absl::StrFormat(
      "\n%s\nThe tuned values %s.\n"
      "On fresh deals they gain %+.1f Elo, with a 95%% interval of %+.1f to "
      "%+.1f.\n"
      "They won %.1f%% of %s, and the defaults won %.1f%% with the same "
      "cards.\n%s\n"
      "To play them, make them the defaults in agent.toml, or use this SPEC:\n "
      " %s\n\n%s in %s\n",
      FormatTable("lrrll", rows),
      verdict == "undecided" ? "cannot be told apart from the defaults"
                             : "are " + verdict + " than the defaults",
      result["gain"].get<double>(), result["gain_low"].get<double>(),
      result["gain_high"].get<double>(), percent("tuned_wins"),
      Count(each, "match"), percent("default_wins"),
      faults == 0 ? ""
                  : "The bot made " + Count(faults, "fault") +
                        " in all, and their penalties are in these results.\n",
      Printable(ShellWord(result["spec"].get<std::string>())),
      Count(result["matches"].get<int64_t>(), "match"),
      FormatDuration(std::chrono::microseconds(
          std::llround(result["seconds"].get<double>() * 1e6))));
}

}  // namespace unoref
