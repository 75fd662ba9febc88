#include "replay/results/results.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "referee/play/tournament/names.h"

namespace unoref {
namespace {

double Milliseconds(std::chrono::microseconds duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

// A log from elsewhere may have any bytes as a built-in bot's name.
std::string PublicSpec(const stored::Agent& agent) {
  const std::string& spec = agent.spec();
  const bool plain =
      IsBuiltin(agent) && CheckAgentName(spec.substr(spec.find(':') + 1)).ok();
  return agent.version() > 0 || plain ? spec : "";
}

std::string ListParameters(const stored::Agent& agent) {
  return absl::StrJoin(agent.parameters(), ",",
                       [](std::string* out, const stored::Option& parameter) {
                         absl::StrAppend(out, parameter.key(), "=",
                                         parameter.value());
                       });
}

api::Standing RowOf(const Tournament& tournament, const Standing& standing) {
  const Tally& tally = tournament.tally(standing.agent);
  api::Standing row;
  row.set_rank(standing.rank);
  row.set_agent(tournament.plan().name(standing.agent));
  row.set_matches(tally.matches);
  row.set_wins(tally.wins);
  row.set_rating(Rounded(standing.rating));
  row.set_rating_low(Rounded(standing.rating - standing.margin));
  row.set_rating_high(Rounded(standing.rating + standing.margin));
  row.set_illegal(tally.illegal);
  row.set_timeouts(tally.timeouts);
  row.set_missed_uno(tally.missed_uno);
  row.set_forfeits(tally.forfeits);
  row.set_retired(tally.retired);
  row.set_think_ms_median(Milliseconds(tally.Think(0.5)));
  row.set_think_ms_p99(Milliseconds(tally.Think(0.99)));
  return row;
}

void AddComparison(const Plan& plan, const SequentialTest& test,
                   Report& report) {
  api::Summary& summary = *report.mutable_summary();
  summary.set_verdict(
      static_cast<api::Summary::Verdict>(static_cast<int>(test.verdict()) + 1));
  const EloEstimate lead = EstimateElo(test.counts());
  summary.set_lead(Rounded(lead.elo));
  summary.set_lead_low(Rounded(lead.elo - lead.margin));
  summary.set_lead_high(Rounded(lead.elo + lead.margin));
  summary.set_pairs(test.pairs());
  report::v1::Comparison& comparison = *report.mutable_comparison();
  comparison.set_first(plan.name(0));
  comparison.set_second(plan.name(1));
  comparison.set_elo0(test.elo0());
  comparison.set_elo1(test.elo1());
  comparison.set_lead(lead.elo);
  comparison.set_margin(lead.margin);
}

void SetSeries(const Stage::Series& series, report::v1::Series& out) {
  out.mutable_scores()->Add(series.scores.begin(), series.scores.end());
  out.set_first_match(series.first_match);
  out.set_last_match(series.last_match);
}

void AddStage(const Plan& plan, const Stage& stage, Report& report) {
  report::v1::Stage& out = *report.add_stages();
  for (const int agent : stage.byes) out.add_byes(plan.name(agent));
  for (const auto& [agents, series, tie_breaks, tie] : stage.tables) {
    report::v1::Table& table = *out.add_tables();
    for (const int agent : agents) table.add_agents(plan.name(agent));
    SetSeries(series, *table.mutable_series());
    for (const Stage::Series& more : tie_breaks)
      SetSeries(more, *table.add_tie_breaks());
    if (!tie) continue;
    api::Tie& added = *report.mutable_summary()->mutable_bracket()->add_ties();
    added.set_stage(report.stages_size());
    for (const int agent : tie->winners) added.add_winners(plan.name(agent));
    for (const int agent : tie->losers) added.add_losers(plan.name(agent));
    added.set_tie_breaks(table.tie_breaks_size());
    added.set_decided_by(
        static_cast<api::Tie::Decider>(static_cast<int>(tie->decider) + 1));
  }
}

void AddHeadToHead(const Outcomes& outcomes,
                   const std::vector<Standing>& standings, Report& report) {
  const int size = std::min(report.rows_size(), 64);
  std::vector<int> row_of(outcomes.agents, size);
  for (int row = 0; row < size; ++row) row_of[standings[row].agent] = row;
  std::vector met(size, std::vector<int>(size));
  auto ahead = met;
  for (size_t at = 0; size > 0 && at < outcomes.places.size(); ++at) {
    const Outcomes::Place place = outcomes.places[at];
    for (size_t next = at + 1; next % outcomes.seats != 0; ++next) {
      const int i = row_of[place.agent];
      const int j = row_of[outcomes.places[next].agent];
      if (i == size || j == size) continue;
      ++met[i][j];
      ++met[j][i];
      if (place.rank < outcomes.places[next].rank) ++ahead[i][j];
    }
  }
  for (int i = 0; i < size; ++i) {
    report.mutable_rows(i)->mutable_met()->Add(met[i].begin(), met[i].end());
    report.mutable_rows(i)->mutable_ahead()->Add(ahead[i].begin(),
                                                 ahead[i].end());
  }
}

int CountUnmetPairs(const Outcomes& outcomes) {
  const int agents = outcomes.agents;
  std::vector<bool> met(static_cast<size_t>(agents) * agents);
  for (size_t at = 0; at < outcomes.places.size(); ++at) {
    for (size_t next = at + 1; next % outcomes.seats != 0; ++next) {
      const auto [low, high] = std::minmax<int>(
          {outcomes.places[at].agent, outcomes.places[next].agent});
      met[low * agents + high] = true;
    }
  }
  return agents * (agents - 1) / 2 -
         static_cast<int>(std::ranges::count(met, true));
}

}  // namespace

// Adding zero turns -0 into 0.
double Rounded(double value) { return std::round(value * 100) / 100 + 0.0; }

Report MakeReport(const RunState& state,
                  const std::vector<Standing>& standings) {
  const RunFile& file = state.file;
  const Plan& plan = *state.plan;
  const Tournament& tournament = *state.tournament;
  Report report;
  report.set_size(tournament.size());
  report.set_finished(tournament.finished());
  api::Summary& summary = *report.mutable_summary();
  summary.set_complete(file.matches_hash().has_value());
  summary.set_matches(tournament.matches());
  summary.set_rounds(tournament.rounds());
  summary.set_decisions(tournament.decisions());
  summary.set_seconds(std::chrono::duration<double>(file.played()).count());
  summary.set_digest(ToHex(tournament.digest()));
  summary.set_seal(ToHex(file.seal()));
  summary.set_commitment(ToHex(plan.commitment));
  if (const auto& test = tournament.test()) AddComparison(plan, *test, report);
  if (plan.schedule().format() == stored::Schedule::FORMAT_KNOCKOUT)
    summary.mutable_bracket();
  for (const Stage& stage : tournament.format().stages())
    AddStage(plan, stage, report);
  if (!tournament.complete() &&
      plan.schedule().format() == stored::Schedule::FORMAT_ROUND_ROBIN)
    summary.set_unmet_pairs(CountUnmetPairs(tournament.outcomes()));
  const auto& agents = plan.header.agents();
  const bool hosted = std::ranges::any_of(agents, &stored::Agent::version);
  const bool revisions = std::ranges::any_of(
      agents, [](const auto& agent) { return !agent.commit().empty(); });
  const bool parameters =
      std::ranges::any_of(agents, &stored::Agent::parameters_size);
  for (const Standing& standing : standings) {
    api::Standing& shown = *summary.add_standings() =
        RowOf(tournament, standing);
    const stored::Agent& agent = agents[standing.agent];
    if (hosted) shown.set_spec(PublicSpec(agent));
    if (revisions) shown.set_commit(agent.commit());
    if (parameters) shown.set_parameters(ListParameters(agent));
    report::v1::Row& row = *report.add_rows();
    row.set_rated(standing.rated);
    row.set_close_to_previous(standing.close_to_previous);
    row.set_matches_to_separate(standing.matches_to_separate);
  }
  AddHeadToHead(tournament.outcomes(), standings, report);
  return report;
}

Report MakePublicReport(const RunState& state,
                        const std::vector<Standing>& standings) {
  Report report = MakeReport(state, standings);
  api::Summary& summary = *report.mutable_summary();
  if (summary.complete() && state.tournament->complete()) return report;
  summary.clear_complete();
  summary.clear_digest();
  summary.clear_seal();
  return report;
}

api::Match ToMessage(const Plan& plan, const MatchResult& result) {
  api::Match match;
  match.set_match(result.fixture.match);
  match.set_rounds(result.rounds);
  for (const SeatResult& own : result.seats) {
    const int agent = result.fixture.agents[match.seats_size()];
    api::Match::Seat& seat = *match.add_seats();
    seat.set_agent(plan.name(agent));
    seat.set_rank(own.rank);
    seat.set_score(own.score);
    seat.set_illegal(own.illegal);
    seat.set_timeouts(own.timeouts);
    seat.set_forfeited(own.forfeited);
    seat.set_absent(own.absent());
  }
  return match;
}

}  // namespace unoref
