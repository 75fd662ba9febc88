// The order in which to play matches when only some agents can run at once.

#pragma once

#include <vector>

#include "referee/play/match/result.h"

namespace unoref {

// Sorts matches into blocks, as a blocked matrix product does, so that each
// start of an agent serves many. Half of the `room` stays while the other
// agents go by in groups: one group plays, and the next starts meanwhile.
// Within a block, the order is kept.
//
// `on_demand` is by agent. The others are always there.
void SortIntoBlocks(std::vector<Fixture>& fixtures,
                    const std::vector<bool>& on_demand, int room);

}  // namespace unoref
