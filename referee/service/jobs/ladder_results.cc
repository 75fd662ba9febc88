#include "referee/service/jobs/ladder_results.h"

#include <algorithm>
#include <map>

#include "replay/results/results.h"

namespace unoref {

namespace {

// A match of several seats is rated as one between each pair of them, which
// together tell no more than it does. This is what each then counts for.
double PairWeight(int seats) {
  double information = 0;
  for (int left = 2; left <= seats; ++left)
    information += (1 - 1.0 / left) / seats;
  return information / ((seats - 1) / 4.0);
}

void AddMatches(double count, int first, int second, int second_rank,
                Outcomes& outcomes) {
  if (count <= 0) return;
  outcomes.places.push_back({static_cast<uint16_t>(first), 1});
  outcomes.places.push_back(
      {static_cast<uint16_t>(second), static_cast<uint16_t>(second_rank)});
  outcomes.shares_deal.push_back(false);
  outcomes.counts.push_back(count);
}

}  // namespace

std::string LadderSettings(const std::string& contest, const Options& options,
                           int seats) {
  return absl::StrCat(contest, contest.empty() ? "" : ": ",
                      DescribeOptions(options), ", ", seats, " seats");
}

absl::Status AddLadderResults(Transaction& t, const std::string& contest,
                              const Tournament& tournament) {
  const Plan& plan = tournament.plan();
  const auto& places = tournament.outcomes().places;
  const int seats = plan.schedule().seats();
  // In one order, so that two servers never wait for each other's rows.
  std::map<std::pair<std::string, std::string>, storage::Pairing> pairings;
  for (auto match = places.begin(); match != places.end(); match += seats) {
    for (auto own = match; own != match + seats; ++own) {
      for (auto other = match; other != match + seats; ++other) {
        if (own == other) continue;
        storage::Pairing& pairing =
            pairings[{plan.header.agents(own->agent).spec(),
                      plan.header.agents(other->agent).spec()}];
        ++pairing.matches;
        if (own->rank < other->rank) ++pairing.wins;
        if (own->rank < match[1].rank) ++pairing.firsts;
      }
    }
  }
  for (auto& [sides, pairing] : pairings) {
    std::tie(pairing.version, pairing.opponent) = sides;
    RETURN_IF_ERROR(storage::AddToLadder(
        t, LadderSettings(contest, plan.setup.options, seats), pairing));
  }
  return absl::OkStatus();
}

void RateLadder(const std::vector<storage::Pairing>& pairings, int seats,
                std::vector<api::Rung>& rungs) {
  std::map<std::string, int> numbers;
  for (int i = 0; i < std::ssize(rungs); ++i) numbers[rungs[i].spec()] = i;
  Outcomes outcomes = {.agents = static_cast<int>(rungs.size()), .seats = 2};
  const double weight = PairWeight(seats);
  std::map<std::pair<int, int>, int64_t> ties;
  for (const storage::Pairing& pairing : pairings) {
    if (!numbers.contains(pairing.version) ||
        !numbers.contains(pairing.opponent))
      continue;
    const int own = numbers[pairing.version];
    const int other = numbers[pairing.opponent];
    rungs[own].set_matches(rungs[own].matches() + pairing.matches);
    rungs[own].set_wins(rungs[own].wins() + pairing.firsts);
    if (own == other) continue;
    AddMatches(weight * pairing.wins, own, other, 2, outcomes);
    ties[std::minmax(own, other)] +=
        (own < other ? pairing.matches : 0) - pairing.wins;
  }
  for (const auto& [pair, count] : ties)
    AddMatches(weight * count, pair.first, pair.second, 1, outcomes);
  const Ratings ratings(outcomes);
  for (int i = 0; i < std::ssize(rungs); ++i) {
    // Each match was counted once for each opponent.
    rungs[i].set_matches((rungs[i].matches() + seats - 2) / (seats - 1));
    rungs[i].set_wins((rungs[i].wins() + seats - 2) / (seats - 1));
    rungs[i].set_rating(Rounded(ratings.elo(i)));
    rungs[i].set_rating_low(Rounded(ratings.elo(i) - ratings.Margin(i)));
    rungs[i].set_rating_high(Rounded(ratings.elo(i) + ratings.Margin(i)));
  }
  std::ranges::stable_sort(rungs, std::greater(), [](const api::Rung& rung) {
    return std::pair(rung.matches() > 0, rung.rating());
  });
  for (int i = 0; i < std::ssize(rungs); ++i) rungs[i].set_rank(i + 1);
}

}  // namespace unoref
