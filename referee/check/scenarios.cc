#include "referee/check/scenarios.h"

namespace unoref {
namespace {

bool At(const View& view, Prompt prompt) { return view.board.prompt == prompt; }
bool CanPlay(const View& view) { return !PlayableCards(view).empty(); }

// The hoarder never plays, and its opponent never plays its last card.
void Hoard(Table& table, Seat hoarder) {
  const Seat seat = table.match().asked().first();
  const View view = table.match().round().view(seat);
  const ActionList legal = LegalActions(view);
  const bool keeps = seat == hoarder || view.hand.size() == 1;
  const Action* choice = std::ranges::find_if(
      legal, [&](const Action& a) { return !keeps || !a.lays_cards(); });
  table.Apply({{seat, *choice}});
}

}  // namespace

std::vector<Scenario> ScenariosFor(const Options& options) {
  using enum Prompt;
  std::vector<Scenario> scenarios = {
      // The first turn.
      {2, 0, [](const View& v) { return At(v, kTurn); }},
      // The same at a full table.
      {10, 9, [](const View& v) { return At(v, kTurn); }},
      // A Wild turned up.
      {2, 1, [](const View& v) { return At(v, kColour); }},
      // No card to play.
      {3, 2, [](const View& v) { return At(v, kTurn) && !CanPlay(v); }},
      // A black card just drawn.
      {2, 0, [](const View& v) { return At(v, kDrawn) && v.drawn.black(); }},
      // A drawn card that does not fit.
      {4, 1, [](const View& v) { return At(v, kDrawn) && !CanPlay(v); }},
      // A Wild Draw Four to challenge.
      {3, 0,
       [](const View& v) { return At(v, kPenalty) && v.board.challengeable; }},
      // A chance to bluff.
      {2, 1,
       [](const View& v) {
         return PlayableCards(v).contains(kWildDrawFour) && WouldBluff(v);
       }},
      // Only black cards.
      {2, 0,
       [](const View& v) {
         return At(v, kTurn) && (v.hand.faces() - kBlackCards).empty();
       }},
      // Two cards left.
      {4, 3,
       [](const View& v) {
         return At(v, kTurn) && v.hand.size() == 2 && CanPlay(v);
       }},
      // A missed UNO.
      {4, 2, [](const View& v) { return At(v, kWindow) && v.board.catchable; }},
      // A hand of 100 cards.
      {2, 0, [](const View& v) { return At(v, kTurn) && v.hand.size() == 100; },
       /*hoards=*/true},
  };
  if (options.stacking != Stacking::kOff) {
    // A draw to pass on.
    scenarios.push_back({3, 1, [](const View& v) {
                           return v.board.pending > 4 && At(v, kPenalty) &&
                                  CanPlay(v);
                         }});
  }
  if (options.cut) {
    // A chance to cut.
    scenarios.push_back(
        {5, 4, [](const View& v) { return At(v, kWindow) && CanPlay(v); }});
  }
  return scenarios;
}

std::unique_ptr<Table> SetUpScenario(const Setup& setup,
                                     const Scenario& scenario) {
  Fixture fixture = {.match = 1, .deal = 0, .agents = {}};
  fixture.agents.resize(scenario.seats);
  while (true) {
    ++fixture.deal;
    auto table = std::make_unique<Table>(setup, fixture);
    for (const Match& match = table->match(); !match.asked().empty();) {
      if (match.asked().first() == scenario.seat &&
          scenario.reached(match.round().view(scenario.seat))) {
        return table;
      }
      scenario.hoards ? Hoard(*table, scenario.seat) : PlayAtRandom(*table);
    }
  }
}

void PlayAtRandom(Table& table) {
  const Seat seat = table.match().asked().first();
  Action action = table.StandIn(seat);
  if (table.seed(seat) % 2 == 0) action.uno = false;
  table.Apply({{seat, action}});
}

}  // namespace unoref
