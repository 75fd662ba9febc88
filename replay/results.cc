#include "replay/results.h"

#include <algorithm>
#include <cmath>

#include "referee/tournament/names.h"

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

void AddComparison(const SequentialTest& test, api::Summary& summary) {
  summary.set_verdict(
      static_cast<api::Summary::Verdict>(static_cast<int>(test.verdict()) + 1));
  const EloEstimate lead = EstimateElo(test.counts());
  summary.set_lead(Rounded(lead.elo));
  summary.set_lead_low(Rounded(lead.elo - lead.margin));
  summary.set_lead_high(Rounded(lead.elo + lead.margin));
  summary.set_pairs(test.pairs());
}

}  // namespace

api::Bracket BracketOf(const Tournament& tournament) {
  const Plan& plan = tournament.plan();
  api::Bracket bracket;
  int number = 0;
  for (const Stage& stage : tournament.format().stages()) {
    ++number;
    for (const auto& [agents, series, tie_breaks, tie] : stage.tables) {
      if (!tie) continue;
      api::Tie& added = *bracket.add_ties();
      added.set_stage(number);
      for (const int agent : tie->winners) added.add_winners(plan.name(agent));
      for (const int agent : tie->losers) added.add_losers(plan.name(agent));
      added.set_tie_breaks(static_cast<int>(tie_breaks.size()));
      added.set_decided_by(
          static_cast<api::Tie::Decider>(static_cast<int>(tie->decider) + 1));
    }
  }
  return bracket;
}

// Adding zero turns -0 into 0.
double Rounded(double value) { return std::round(value * 100) / 100 + 0.0; }

api::Summary Summarise(const Tournament& tournament, const RunFile& file,
                       const std::vector<Standing>& standings) {
  api::Summary summary;
  summary.set_complete(file.matches_hash().has_value());
  summary.set_matches(tournament.matches());
  summary.set_rounds(tournament.rounds());
  summary.set_decisions(tournament.decisions());
  summary.set_seconds(std::chrono::duration<double>(file.played()).count());
  summary.set_digest(ToHex(tournament.digest()));
  summary.set_seal(ToHex(file.seal()));
  summary.set_commitment(ToHex(tournament.plan().commitment));
  if (const auto& test = tournament.test()) AddComparison(*test, summary);
  if (tournament.plan().schedule().format() ==
      stored::Schedule::FORMAT_KNOCKOUT) {
    *summary.mutable_bracket() = BracketOf(tournament);
  }
  const auto& agents = tournament.plan().header.agents();
  const bool hosted = std::ranges::any_of(agents, &stored::Agent::version);
  for (const Standing& standing : standings) {
    api::Standing& row = *summary.add_standings() = RowOf(tournament, standing);
    if (hosted) row.set_spec(PublicSpec(agents[standing.agent]));
  }
  return summary;
}

api::Summary SummariseForAnybody(const Tournament& tournament,
                                 const RunFile& file,
                                 const std::vector<Standing>& standings) {
  api::Summary summary = Summarise(tournament, file, standings);
  if (summary.complete() && tournament.complete()) return summary;
  summary.clear_complete();
  summary.clear_digest();
  summary.clear_seal();
  return summary;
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
