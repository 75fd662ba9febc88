// The formats whose tables depend on earlier results.
#ifndef REFEREE_TOURNAMENT_STAGES_H_
#define REFEREE_TOURNAMENT_STAGES_H_

#include <memory>

#include "referee/tournament/format.h"

namespace unoref {

// `matches` is what a table plays in a stage, at least.
std::unique_ptr<Format> MakeSwiss(int agents, int seats, int matches,
                                  int stages);
std::unique_ptr<Format> MakeKnockout(int agents, int seats, int matches);

}  // namespace unoref

#endif  // REFEREE_TOURNAMENT_STAGES_H_
