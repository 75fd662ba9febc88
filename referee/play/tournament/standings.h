#pragma once

#include <vector>

#include "referee/play/tournament/tournament.h"

namespace unoref {

struct Standing {
  int rank = 0;
  int agent = 0;
  bool rated = false;
  double rating = 0;
  double margin = 0;  // Half the width of the 95% interval.
  // The difference from the row above is within its own 95% interval.
  bool close_to_previous = false;
  // If so: about how many more matches the tournament would need to part them,
  // should the difference hold. Infinite if there is none.
  double matches_to_separate = 0;
};

// From first to last.
std::vector<Standing> Standings(const Tournament& tournament);
// The same for the first so many of the agents that are rated. `progress` is as
// a Format gives it.
std::vector<Standing> Standings(const Ratings& ratings, int agents,
                                const std::vector<int>& progress,
                                int64_t matches);

}  // namespace unoref
