#include "referee/service/server/ladder_results.h"

#include <algorithm>
#include <map>

#include "replay/results/results.h"
#include "storage/ladder.h"

namespace unoref {
namespace {

void AddMatches(int64_t count, int first, int second, int second_rank,
                Outcomes& outcomes) {
  for (; count > 0; --count) {
    outcomes.places.push_back({static_cast<uint16_t>(first), 1});
    outcomes.places.push_back(
        {static_cast<uint16_t>(second), static_cast<uint16_t>(second_rank)});
    outcomes.shares_deal.push_back(false);
  }
}

}  // namespace

absl::Status AddLadderResults(Transaction& t, const Tournament& tournament) {
  const auto& places = tournament.outcomes().places;
  const auto& agents = tournament.plan().header.agents();
  std::map<std::pair<int, int>, storage::Pairing> pairings;
  for (size_t at = 0; at < places.size(); ++at) {
    const Outcomes::Place own = places[at];
    const Outcomes::Place other = places[at ^ 1];
    storage::Pairing& pairing = pairings[{+own.agent, +other.agent}];
    pairing.version = agents[own.agent].spec();
    pairing.opponent = agents[other.agent].spec();
    ++pairing.matches;
    if (own.rank < other.rank) ++pairing.wins;
  }
  for (const auto& [sides, pairing] : pairings) {
    RETURN_IF_ERROR(storage::AddToLadder(t, pairing));
  }
  return absl::OkStatus();
}

absl::Status RateLadder(Transaction& t, std::vector<api::Rung>& rungs) {
  ASSIGN_OR_RETURN(const auto pairings, storage::ReadLadder(t));
  std::map<std::string, int> numbers;
  for (int i = 0; i < std::ssize(rungs); ++i) numbers[rungs[i].spec()] = i;
  Outcomes outcomes = {.agents = static_cast<int>(rungs.size()), .seats = 2};
  std::map<std::pair<int, int>, int64_t> ties;
  for (const storage::Pairing& pairing : pairings) {
    if (!numbers.contains(pairing.version) ||
        !numbers.contains(pairing.opponent))
      continue;
    const int own = numbers[pairing.version];
    const int other = numbers[pairing.opponent];
    rungs[own].set_matches(rungs[own].matches() + pairing.matches);
    rungs[own].set_wins(rungs[own].wins() + pairing.wins);
    AddMatches(pairing.wins, own, other, 2, outcomes);
    ties[std::minmax(own, other)] +=
        (own < other ? pairing.matches : 0) - pairing.wins;
  }
  for (const auto& [pair, count] : ties)
    AddMatches(count, pair.first, pair.second, 1, outcomes);
  const Ratings ratings(outcomes);
  for (int i = 0; i < std::ssize(rungs); ++i) {
    rungs[i].set_rating(Rounded(ratings.elo(i)));
    rungs[i].set_rating_low(Rounded(ratings.elo(i) - ratings.Margin(i)));
    rungs[i].set_rating_high(Rounded(ratings.elo(i) + ratings.Margin(i)));
  }
  std::ranges::stable_sort(rungs, std::greater(), [](const api::Rung& rung) {
    return std::pair(rung.matches() > 0, rung.rating());
  });
  for (int i = 0; i < std::ssize(rungs); ++i) rungs[i].set_rank(i + 1);
  return absl::OkStatus();
}

}  // namespace unoref
