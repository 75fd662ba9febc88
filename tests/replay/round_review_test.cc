#include "replay/review/round_review.h"

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "referee/game/bots/bots.h"
#include "referee/game/rules/notation.h"
#include "tests/support/rig.h"

namespace unoref {
namespace {

constexpr Seat kViewer = 0;

Keys ReviewKeys() { return DeriveKeys(SecretFromSeed("review"), ""); }

// Always match 1, since a review's samples go by the match's number.
Fixture FixtureOfDeal(int deal, int seats) {
  Fixture fixture = {1, deal, {}};
  for (const Seat seat : AllSeats(seats))
    fixture.agents.push_back(static_cast<int16_t>(seat));
  return fixture;
}

// All that the viewer is told, as text.
class SeenEvents final : public TableObserver {
 public:
  void OnEvent(const Table& /*table*/, const Event& event) override {
    const Event seen = SeenBy(kViewer, event);
    absl::StrAppend(&text, ToText(seen.kind), seen.seat, ToText(seen.cards),
                    seen.number, ";");
  }

  std::string text;
};

// The other seat shows no card. It stops before the viewer would draw one.
void PlayUntilTheViewerDraws(Table& table) {
  while (!table.match().over()) {
    const Seat seat = table.match().asked().first();
    const View view = table.match().round().view(seat);
    Action action = Careful(view, 0);
    if (seat == kViewer && action.kind == Action::Kind::kDraw) return;
    if (seat != kViewer && action.lays_cards())
      action =
          ParseAction(view.board.prompt == Prompt::kTurn ? "draw" : "pass");
    table.Apply({{seat, action}});
  }
}

Json ReviewOfDeal(const Setup& setup, int deal, Viewpoint viewpoint) {
  Json found;
  RoundReview review(viewpoint, 1, 1, [&](int /*round*/, Json json) {
    found = std::move(json);
  });
  Table table(setup, FixtureOfDeal(deal, 2), &review);
  PlayUntilTheViewerDraws(table);
  review.Finish(table);
  return found;
}

TEST(RoundReview, TwoDealsThatLookAlikeToASeatGiveItTheSameReview) {
  // With three cards each, a few thousand deals have some that look alike.
  const unoref::Setup setup({.scoring = Scoring::kSingleRound, .hand_size = 3},
                            10, ReviewKeys());
  std::map<std::string, int> deals;
  int twins = 0;
  for (int deal = 1; twins < 5; ++deal) {
    ASSERT_LT(deal, 100'000);
    SeenEvents seen;
    Table table(setup, FixtureOfDeal(deal, 2), &seen);
    PlayUntilTheViewerDraws(table);
    if (table.match().round().board().discards.size() < 3) continue;
    if (table.match().over()) continue;  // The score tells of the other hand.
    const auto [twin, is_new] = deals.emplace(seen.text, deal);
    if (is_new) continue;
    ++twins;
    const Json review = ReviewOfDeal(setup, deal, Viewpoint(kViewer));
    EXPECT_FALSE(review["moments"].empty());
    EXPECT_EQ(review, ReviewOfDeal(setup, twin->second, Viewpoint(kViewer)));
    EXPECT_NE(ReviewOfDeal(setup, deal, Viewpoint()),
              ReviewOfDeal(setup, twin->second, Viewpoint()));
  }
}

// Tells one review the truth, and another of a match in which every card that
// the viewer cannot see is somewhere else.
class TruthAndLies final : public TableObserver {
 public:
  TruthAndLies(RoundReview& told_truth, RoundReview& told_lies)
      : told_truth_(told_truth), told_lies_(told_lies) {}

  void OnInput(const Table& table, const Input& input) override {
    told_truth_.OnInput(table, input);
    Input lie = input;
    if (input.move.seat != kViewer) lie.move.action = {};
    Lying(table, [&] { told_lies_.OnInput(table, lie); });
  }

  void OnEvent(const Table& table, const Event& event) override {
    told_truth_.OnEvent(table, event);
    // A copy, since the event may borrow its cards from the pile.
    std::vector<Card> cards(event.cards.begin(), event.cards.end());
    if (SeenBy(kViewer, event).cards.empty())
      cards.assign(cards.size(), kWildDrawFour);
    Event lie = event;
    lie.cards = cards;
    Lying(table, [&] { told_lies_.OnEvent(table, lie); });
  }

  void OnRoundEnd(const Table& table) override {
    told_truth_.OnRoundEnd(table);
    Lying(table, [&] { told_lies_.OnRoundEnd(table); });
  }

 private:
  void Lying(const Table& table, auto tell) {
    const Round& round = table.match().round();
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
    auto& hidden = const_cast<Hidden&>(round.hidden());
    const Hidden truth = hidden;
    SeatSet others = AllSeats(round.board().seats);
    others.erase(kViewer);
    Pile& pile = hidden.draw_pile;
    for (const Seat seat : others) {
      for (const Card card : truth.hands[seat].sorted()) pile.push_back(card);
    }
    dice_.Shuffle(0, 0, absl::MakeSpan(pile));
    for (const Seat seat : others) {
      hidden.hands[seat] = {};
      for (int i = 0; i < truth.hands[seat].size(); ++i)
        hidden.hands[seat].Add(pile.pop_back());
    }
    if (round.board().turn != kViewer) hidden.drawn = kWildDrawFour;
    hidden.bluffed = !truth.bluffed;
    hidden.bluffer_hand = {};
    tell();
    hidden = truth;
  }

  RoundReview& told_truth_;
  RoundReview& told_lies_;
  Dice dice_{1};
};

TEST(RoundReview, ASeatsReviewIsTheSameWhereverTheHiddenCardsAre) {
  int decisions = 0;
  for (int seed = 1; seed <= 10; ++seed) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    Options options = RandomOptions(rng);
    options.max_rounds = 1;
    options.max_turns = 40;
    const unoref::Setup setup(options, 10, ReviewKeys());
    Json truth;
    Json lies;
    RoundReview told_truth(
        Viewpoint(kViewer), 1, 1,
        [&](int /*round*/, Json json) { truth = std::move(json); });
    RoundReview told_lies(
        Viewpoint(kViewer), 1, 1,
        [&](int /*round*/, Json json) { lies = std::move(json); });
    TruthAndLies teller(told_truth, told_lies);
    Table table(setup, FixtureOfDeal(seed, 2 + seed % 3), &teller);
    while (!table.match().over()) {
      const Seat seat = table.match().asked().first();
      table.Apply({{seat, table.StandIn(seat)}});
    }
    EXPECT_EQ(truth, lies);
    for (const Json& moment : truth["moments"]) {
      for (const Json& luck : moment["luck"]) EXPECT_EQ(luck["seat"], kViewer);
      for (const Json& decision : moment["decisions"]) {
        EXPECT_EQ(decision["seat"], kViewer);
        ++decisions;
      }
    }
  }
  EXPECT_GT(decisions, 30);
}

}  // namespace
}  // namespace unoref
