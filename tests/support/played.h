// A whole tournament from made-up results, with no cards.
#pragma once

#include <functional>
#include <map>

#include "tests/support/rig.h"

namespace unoref {

struct Played {
  // An agent's merit in a match. The higher finishes ahead.
  using Merit = std::function<int(int agent, int match)>;

  static int LowerNumberWins(int agent, int /*match*/) { return -agent; }

  explicit Played(const stored::Header& header,
                  const Merit& merit = LowerNumberWins)
      : plan(*Plan::Make(header)), tournament(*plan) {
    for (int position = 0; position < tournament.size(); ++position) {
      MatchResult result;
      result.fixture = tournament.FixtureOf(tournament.MatchAt(position))
                           .value_or(Fixture());
      std::vector<int> merits;
      for (const int agent : result.fixture.agents) {
        merits.push_back(merit(agent, result.fixture.match));
      }
      for (const int own : merits) {
        result.seats.emplace_back().rank =
            1 + static_cast<int>(std::ranges::count_if(
                    merits, [&](int other) { return other > own; }));
      }
      fixtures.push_back(result.fixture);
      tournament.Record(std::move(result));
    }
  }
  explicit Played(const Contest& contest) : Played(contest.ToHeader()) {}

  // How often each pair of agents met, without those that never did.
  std::map<std::pair<int, int>, int> Meetings() const {
    std::map<std::pair<int, int>, int> meetings;
    for (const Fixture& fixture : fixtures) {
      for (const int a : fixture.agents) {
        for (const int b : fixture.agents) {
          if (a < b) ++meetings[{a, b}];
        }
      }
    }
    return meetings;
  }

  std::unique_ptr<const Plan> plan;
  Tournament tournament;
  std::vector<Fixture> fixtures;
};

}  // namespace unoref
