#include "referee/service/server/contest_results.h"

#include "referee/play/tournament/standings.h"
#include "referee/service/jobs/stored_log.h"

namespace unoref {

namespace {

// The agents that count, with the teams' first, and what they did.
class Field {
 public:
  Field(const storage::Contest& contest,
        const std::vector<storage::Team>& teams) {
    for (const storage::Team& team : teams) {
      if (team.frozen() != 0 && team.disqualified.empty())
        Enter(team.Spec(team.frozen()), team.name);
    }
    teams_ = size();
    for (const std::string& spec : contest.settings.baselines())
      Enter(spec, "");
    tallies_.resize(size());
    outcomes_.agents = size();
    outcomes_.seats = contest.settings.tournament().schedule().seats();
  }

  absl::Status AddTournament(Database& database, const std::string& id) {
    ASSIGN_OR_RETURN(const RunState state, database.Fetch(LoadRun, id));
    const Plan& plan = *state.plan;
    std::vector<int> numbers;
    for (const stored::Agent& agent : plan.header.agents())
      numbers.push_back(NumberOf(agent.spec()));
    outcomes_.last_deal = 0;
    RETURN_IF_ERROR(ForEachListed(database, id, plan, [&](MatchResult result) {
      for (auto& agent : result.fixture.agents) agent = numbers[agent];
      if (std::ranges::count(result.fixture.agents, -1) > 0) return;
      outcomes_.Add(result);
      for (const Seat seat : AllSeats(outcomes_.seats))
        tallies_[result.fixture.agents[seat]].Add(result, seat);
    }));
    if (plan.schedule().format() != stored::Schedule::FORMAT_KNOCKOUT)
      return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::optional<Report> report,
                     LoadReport(database, id));
    progress_.assign(size(), -kMaxAgents - 1);
    for (const api::Standing& row : report.value().summary().standings()) {
      if (const int agent = NumberOf(row.spec()); agent >= 0)
        progress_[agent] = -row.rank();
    }
    return absl::OkStatus();
  }

  ContestResults::Placings Rate() const {
    if (size() == 0) return {};
    const Ratings ratings(outcomes_);
    return {Rank(ratings, size()), Rank(ratings, teams_)};
  }

 private:
  int size() const { return static_cast<int>(entered_.size()); }

  void Enter(const std::string& spec, const std::string& team) {
    numbers_[spec] = size();
    entered_.emplace_back().set_spec(spec);
    entered_.back().set_team(team);
  }

  int NumberOf(const std::string& spec) const {
    return numbers_.contains(spec) ? numbers_.at(spec) : -1;
  }

  std::vector<api::Placing> Rank(const Ratings& ratings, int agents) const {
    std::vector<api::Placing> placings;
    for (const Standing& row : Standings(ratings, agents, progress_,
                                         std::ssize(outcomes_.shares_deal))) {
      const Tally& tally = tallies_[row.agent];
      api::Placing& placing = placings.emplace_back(entered_[row.agent]);
      placing.set_rank(row.rank);
      placing.set_rated(row.rated);
      placing.set_rating(Rounded(row.rating));
      placing.set_rating_low(Rounded(row.rating - row.margin));
      placing.set_rating_high(Rounded(row.rating + row.margin));
      placing.set_matches(tally.matches);
      placing.set_wins(tally.wins);
      placing.set_faults(tally.illegal + tally.timeouts);
      placing.set_forfeits(tally.forfeits);
      placing.set_close_to_previous(row.close_to_previous);
      for (int baseline = teams_; row.rated && baseline < size(); ++baseline) {
        if (ratings.rated_matches(baseline) > 0 &&
            ratings.elo(row.agent) - ratings.elo(baseline) >
                ratings.Margin(row.agent, baseline))
          placing.add_beats(entered_[baseline].spec());
      }
    }
    return placings;
  }

  std::vector<api::Placing> entered_;
  std::map<std::string, int> numbers_;  // By spec.
  int teams_;
  std::vector<Tally> tallies_;
  Outcomes outcomes_;
  std::vector<int> progress_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const ContestResults::Placings>>
ContestResults::Get(const storage::Contest& contest) {
  if (const MutexLock lock(mutex_);
      rated_[contest.name()].first == contest.last_act)
    return rated_[contest.name()].second;
  ASSIGN_OR_RETURN(const auto teams,
                   database_.Fetch(storage::ListTeams, contest.name(), ""));
  Field field(contest, teams);
  for (const api::Tournament& about : contest.finals)
    RETURN_IF_ERROR(field.AddTournament(database_, about.id()));
  auto placings = std::make_shared<const Placings>(field.Rate());
  const MutexLock lock(mutex_);
  rated_[contest.name()] = {contest.last_act, placings};
  return placings;
}

}  // namespace unoref
