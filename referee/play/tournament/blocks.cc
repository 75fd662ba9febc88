#include "referee/play/tournament/blocks.h"

#include <algorithm>
#include <utility>

namespace unoref {

void SortIntoBlocks(std::vector<Fixture>& fixtures,
                    const std::vector<bool>& on_demand, int room) {
  if (fixtures.empty()) return;
  const int group_size = std::max(room / (fixtures[0].agents.size() + 2), 1);
  std::vector<int16_t> groups;  // By agent, from 1.
  groups.reserve(on_demand.size());
  int counted = 0;
  for (const bool comes_and_goes : on_demand)
    groups.push_back(
        static_cast<int16_t>(comes_and_goes ? 1 + counted++ / group_size : 0));

  using Block = std::array<int16_t, kMaxSeats>;
  std::vector<std::pair<Block, Fixture>> sorted;
  sorted.reserve(fixtures.size());
  for (const Fixture& fixture : fixtures) {
    Block block = {};
    const auto end =
        std::ranges::transform(fixture.agents, block.begin(), [&](int agent) {
          return groups[agent];
        }).out;
    std::ranges::stable_sort(block.begin(), end);
    // Two groups stay, where there is room for more than one at each seat.
    if (room >= fixture.agents.size() + 2)
      block[0] = static_cast<int16_t>((block[0] + 1) / 2);
    sorted.emplace_back(block, fixture);
  }
  std::ranges::stable_sort(sorted, {}, &std::pair<Block, Fixture>::first);
  std::ranges::transform(sorted, fixtures.begin(),
                         &std::pair<Block, Fixture>::second);
}

}  // namespace unoref
