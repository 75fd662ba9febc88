#include "replay/review/styles.h"

#include <algorithm>
#include <utility>

#include "referee/game/bots/bots.h"

namespace unoref {

namespace {

constexpr int kEnoughChoices = 3000;

}  // namespace

PerSeat<Style> StyleLearner::StylesAt(const Fixture& fixture) {
  if (std::exchange(deal_, fixture.deal) != fixture.deal) {
    for (const int agent : std::exchange(changed_, {}))
      settled_[agent] = counts_[agent];
  }
  PerSeat<Style> styles = {};
  for (const Seat seat : AllSeats(fixture.agents.size())) {
    changed_.push_back(fixture.agents[seat]);
    const auto [choices, as_careful, as_expert] =
        settled_[fixture.agents[seat]];
    styles[seat] = {as_expert > as_careful,
                    1.0 * std::max(as_careful, as_expert) / choices};
  }
  return styles;
}

bool StyleLearner::Wants(const Fixture& fixture) const {
  return std::ranges::any_of(fixture.agents, [&](int agent) {
    return counts_[agent].choices < kEnoughChoices;
  });
}

void StyleLearner::OnInput(const Table& table, const Input& input) {
  const auto& [seat, played] = input.move;
  const View view = table.match().round().view(seat);
  if (table.match().forfeited().contains(seat) || LegalActions(view).size() < 2)
    return;
  Counts& counts = counts_[table.fixture().agents[seat]];
  ++counts.choices;
  counts.as_careful += Careful(view, 0) == played ? 1 : 0;
  counts.as_expert += Expert(view, 0) == played ? 1 : 0;
}

}  // namespace unoref
