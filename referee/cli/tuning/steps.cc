#include "referee/cli/tuning/steps.h"

#include <algorithm>
#include <cmath>

#include "referee/game/chance/hash.h"
#include "referee/platform/status.h"
#include "referee/platform/text/parse.h"
#include "referee/play/tournament/plan.h"
#include "referee/play/tournament/rotation.h"

namespace unoref {

namespace {

using TunedRange = stored::Tuning::Range;

constexpr int kMaxTuningSteps = 10;
// A smaller step would be mostly the starting of its candidates.
constexpr int kMatchesForStep = 2000;
constexpr int kLeastCandidates = 12;
constexpr int kCandidatesForParameter = 3;
// Of all the matches, one in so many confirms the result.
constexpr int kConfirmingShare = 5;

// Each whole number gets an equal stretch of the axis, the outer two included.
double Overhang(const TunedRange& range) { return range.whole() ? 0.5 : 0; }
double Extent(const TunedRange& range) {
  return range.max() - range.min() + 2 * Overhang(range);
}

// To about a thousandth of the range, which is short enough to type.
double ValueAt(const TunedRange& range, double place) {
  const double unit =
      range.whole() ? 1
                    : std::pow(10, std::round(std::log10(Extent(range))) - 3);
  const double value = range.min() - Overhang(range) + place * Extent(range);
  return std::clamp(std::round(value / unit) * unit, range.min(), range.max());
}

// A run with the tuning's opponents, and as yet nobody to play them.
stored::Header RunHeader(stored::Header header, int step) {
  header.clear_tuning();
  header.mutable_agents()->RemoveLast();
  header.set_secret(std::string(
      Bytes(Hasher("tuning").Add(header.secret()).AddNumber(step).Finish())));
  return header;
}

}  // namespace

absl::Status PlanTuning(const std::vector<BotParameter>& parameters,
                        int matches, stored::Header& header) {
  stored::Tuning& tuning = *header.mutable_tuning();
  for (const BotParameter& parameter : parameters) {
    if (!parameter.range || parameter.given) continue;
    TunedRange& range = *tuning.add_ranges();
    range.set_name(parameter.name);
    range.set_min(parameter.range->min);
    range.set_max(parameter.range->max);
    range.set_whole(parameter.type == BotParameter::Type::kWhole);
  }
  if (tuning.ranges().empty()) {
    return BadInput(
        "there is nothing to tune. That takes a folder whose agent.toml has a "
        "range, "
        "which the SPEC does not set:\n  [parameters]\n  hold = { default = "
        "0.5, min = 0, max = 1 }");
  }
  if (tuning.ranges_size() > kMaxTunedParameters) {
    return BadInput("there are ", tuning.ranges_size(),
                    " parameters to tune, and the limit is ",
                    kMaxTunedParameters,
                    "; set some in the SPEC, as in mybot,depth=3");
  }
  tuning.set_steps(std::clamp(matches / kMatchesForStep, 2, kMaxTuningSteps));
  tuning.set_candidates(std::max(
      kLeastCandidates, kCandidatesForParameter * tuning.ranges_size()));
  tuning.set_confirmation_matches(
      static_cast<int>(DivideUp(matches, 2 * kConfirmingShare)));
  stored::Schedule& schedule = *header.mutable_schedule();
  schedule.set_format(stored::Schedule::FORMAT_GAUNTLET);
  schedule.set_paired(true);
  schedule.set_common_deals(true);
  schedule.set_matches(
      static_cast<int>(DivideUp(matches - matches / kConfirmingShare,
                                tuning.steps() * tuning.candidates())));
  return CheckTuning(header);
}

absl::Status CheckTuning(const stored::Header& header) {
  stored::Header run = header;
  run.clear_tuning();
  RETURN_IF_ERROR(Plan::Make(run).status());
  const stored::Tuning& tuning = header.tuning();
  const auto within = [](double number, double least, double most) {
    return least <= number && number <= most;
  };
  const auto sound = [&](const TunedRange& range) {
    return within(range.min(), -kMaxParameterNumber, kMaxParameterNumber) &&
           within(range.max(), -kMaxParameterNumber, kMaxParameterNumber) &&
           range.min() < range.max();
  };
  if (header.agents_size() != header.schedule().seats() ||
      !header.schedule().common_deals() || header.schedule().has_shard() ||
      !within(tuning.ranges_size(), 1, kMaxTunedParameters) ||
      !std::ranges::all_of(tuning.ranges(), sound) ||
      !within(tuning.steps(), 2, kMaxTuningSteps) ||
      !within(tuning.candidates(), 1,
              kCandidatesForParameter * kMaxTunedParameters) ||
      !within(tuning.confirmation_matches(), 1, kMaxMatches)) {
    return absl::DataLossError(
        "the tuning's header is wrong, or is that of a later unoref");
  }
  ASSIGN_OR_RETURN(const ParameterSearch::Point start,
                   PointOf(header, TunedAgent(header)));
  return Plan::Make(ConfirmationHeader(header, start)).status();
}

int64_t TuningMatches(const stored::Header& header) {
  const stored::Tuning& tuning = header.tuning();
  const int seats = header.schedule().seats();
  return seats * (DivideUp(header.schedule().matches(), seats) *
                      tuning.candidates() * tuning.steps() +
                  2 * DivideUp(tuning.confirmation_matches(), seats));
}

stored::Header StepHeader(const stored::Header& header, int step,
                          const ParameterSearch& search) {
  const stored::Tuning& tuning = header.tuning();
  stored::Header run = RunHeader(header, step);
  uint64_t seed = 0;
  for (const char byte : run.secret().substr(0, sizeof(seed)))
    seed = seed << 8 | static_cast<uint8_t>(byte);
  Rng rng(seed);
  int number = 0;
  for (const auto& point : search.Propose(
           tuning.candidates(), (step - 1.0) / (tuning.steps() - 1), rng)) {
    (*run.add_agents() = AgentAt(header, point))
        .set_name(absl::StrCat("candidate-", ++number));
  }
  return run;
}

stored::Header ConfirmationHeader(const stored::Header& header,
                                  const ParameterSearch::Point& best) {
  stored::Header run = RunHeader(header, 0);
  run.mutable_schedule()->set_matches(header.tuning().confirmation_matches());
  (*run.add_agents() = AgentAt(header, best)).set_name("tuned");
  (*run.add_agents() = TunedAgent(header)).set_name("default");
  return run;
}

stored::Agent AgentAt(const stored::Header& header,
                      const ParameterSearch::Point& point) {
  stored::Agent agent = TunedAgent(header);
  for (int i = 0; i < header.tuning().ranges_size(); ++i) {
    const TunedRange& range = header.tuning().ranges(i);
    const std::string value = ParameterText(ValueAt(range, point[i]));
    absl::StrAppend(agent.mutable_spec(), ",", range.name(), "=", value);
    for (stored::Option& parameter : *agent.mutable_parameters()) {
      if (parameter.key() == range.name()) parameter.set_value(value);
    }
  }
  return agent;
}

absl::StatusOr<ParameterSearch::Point> PointOf(const stored::Header& header,
                                               const stored::Agent& agent) {
  ParameterSearch::Point point;
  for (const TunedRange& range : header.tuning().ranges()) {
    ASSIGN_OR_RETURN(const double value,
                     At("parameter " + range.name(),
                        ParseReal(ValueOf(agent, range.name()),
                                  -kMaxParameterNumber, kMaxParameterNumber)));
    point.push_back(std::clamp(
        (value - range.min() + Overhang(range)) / Extent(range), 0.0, 1.0));
  }
  return point;
}

std::string ValueOf(const stored::Agent& agent, const std::string& name) {
  const auto found =
      std::ranges::find(agent.parameters(), name, &stored::Option::key);
  return found == agent.parameters().end() ? "" : found->value();
}

}  // namespace unoref
