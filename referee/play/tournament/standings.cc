#include "referee/play/tournament/standings.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace unoref {

std::vector<Standing> Standings(const Tournament& tournament) {
  return Standings(Ratings(tournament.outcomes()), tournament.plan().agents(),
                   tournament.format().Progress(), tournament.matches());
}

std::vector<Standing> Standings(const Ratings& ratings, int agents,
                                const std::vector<int>& progress,
                                int64_t matches) {
  if (agents == 0) return {};
  std::vector<Standing> rows;
  rows.reserve(agents);
  for (int agent = 0; agent < agents; ++agent) {
    rows.push_back({.agent = agent,
                    .rated = ratings.rated_matches(agent) > 0,
                    // Rounded, so that equal records get equal ratings.
                    .rating = std::round(ratings.elo(agent) * 1e3) / 1e3,
                    .margin = ratings.Margin(agent)});
  }
  const auto reached = [&](const Standing& row) {
    return progress.empty() ? 0 : progress[row.agent];
  };
  const auto merit = [&](const Standing& row) {
    return std::tuple(reached(row), row.rated, row.rating);
  };
  std::ranges::stable_sort(rows, std::greater(), merit);

  rows[0].rank = 1;
  for (int i = 1; i < std::ssize(rows); ++i) {
    Standing& row = rows[i];
    const Standing& above = rows[i - 1];
    const bool level = progress.empty() ? merit(row) == merit(above)
                                        : reached(row) == reached(above);
    row.rank = level ? above.rank : i + 1;
    const double gap = std::abs(above.rating - row.rating);
    const double margin = ratings.Margin(above.agent, row.agent);
    row.close_to_previous = row.rated && above.rated && gap <= margin;
    if (!row.close_to_previous) continue;
    // A margin shrinks with the square root of the number of matches.
    row.matches_to_separate = gap == 0
                                  ? std::numeric_limits<double>::infinity()
                                  : matches * (std::pow(margin / gap, 2) - 1);
  }
  return rows;
}

}  // namespace unoref
