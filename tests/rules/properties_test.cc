#include <gtest/gtest.h>

#include <map>
#include <set>

#include "referee/game/rules/notation.h"
#include "tests/support/wild_play.h"

namespace unoref {
namespace {

TEST(Properties, ThereAreAlwaysTheSame108CardsAndEveryMatchEnds) {
  PlayWildly(1500, [](const Match& match, World, Rng&) {
    const Round& round = match.round();
    Hand all(round.board().discards);
    for (const Card card : round.hidden().draw_pile) all.Add(card);
    for (const Seat seat : AllSeats(match.seats())) {
      const Hand& hand = round.hidden().hands[seat];
      for (const Card card : hand.sorted()) all.Add(card);
      ASSERT_EQ(round.board().hand_sizes[seat], hand.size());
    }
    ASSERT_EQ(all.size(), 108);
    ASSERT_TRUE(all == Hand(kDeck));
    ASSERT_EQ(round.board().draw_pile_size, round.hidden().draw_pile.size());
  });
}

TEST(Properties, EveryListedAnswerIsAccepted) {
  PlayWildly(300, [](const Match& match, World world, Rng&) {
    for (const Seat seat : match.asked()) {
      const ActionList legal = LegalActions(match.round().view(seat));
      ASSERT_FALSE(legal.empty());
      for (const Action& action : legal) {
        Round copy = match.round();
        ASSERT_EQ(copy.Answer(seat, action, world), Fault::kNone)
            << ToText(action);
      }
    }
  });
}

TEST(Properties, EveryAcceptedAnswerOfOneCardIsListed) {
  PlayWildly(100, [](const Match& match, World, Rng& rng) {
    const View view = match.round().view(match.asked().first());
    const ActionList legal = LegalActions(view);
    for (int i = 0; i < 100; ++i) {
      Action action = {
          .kind = static_cast<Action::Kind>(rng.Below(10)),
          .colour = static_cast<Colour>(rng.Below(2) * rng.Below(5)),
          .uno = view.hand.size() == 2};
      if (action.lays_cards()) action.cards = {kDeck[rng.Below(kDeckSize)]};
      action = action.WellFormed();
      ASSERT_EQ(FindFault(view, action) == Fault::kNone,
                std::ranges::count(legal, action) == 1)
          << ToText(action);
    }
  });
}

// Plays differ only by their set of cards and the one on top.
TEST(Properties, EveryAcceptedPlayOfSeveralCardsIsListedOnce) {
  const auto outcome = [](const Action& play) {
    return ToText(Hand(play.cards).sorted()) + "/" + ToText(play.cards.back());
  };
  int accepted = 0;
  PlayWildly(60, [&](const Match& match, World, Rng& rng) {
    const View view = match.round().view(match.asked().first());
    std::set<std::string> listed;
    ForEachPlayOfSeveral(view, [&](const Action& play) {
      ASSERT_EQ(FindFault(view, play), Fault::kNone) << ToText(play);
      ASSERT_EQ(play.uno, view.hand.size() == play.cards.size() + 1);
      ASSERT_TRUE(listed.insert(outcome(play)).second) << ToText(play);
    });
    const Pile hand = view.hand.sorted();
    for (int i = 0; i < 5; ++i) {
      Action play = {.kind = Action::Kind::kPlay,
                     .cards = {hand[rng.Below(hand.size())]}};
      for (const Card card : hand) {
        if (card.rank() == play.cards[0].rank() && rng.Below(2) == 0)
          play.cards.push_back(card);
      }
      if (play.cards.size() < 2 || FindFault(view, play) != Fault::kNone)
        continue;
      ++accepted;
      ASSERT_TRUE(listed.contains(outcome(play))) << ToText(play);
    }
  });
  EXPECT_GT(accepted, 100);
}

TEST(Properties, AnActionSurvivesBeingWrittenAndRead) {
  PlayWildly(30, [](const Match& match, World, Rng& rng) {
    const Action action =
        WildAction(match.round().view(match.asked().first()), rng);
    ASSERT_TRUE(ParseAction(ToText(action)) == action) << ToText(action);
  });
}

TEST(Properties, RandomIsUniformOverThePlaysAndNeverDrawsNeedlessly) {
  Hidden hidden;
  hidden.hands[0] = Hand(*ParseCards("R1 R1 G9 B2 W"));
  const Round round({.seats = 2,
                     .prompt = Prompt::kTurn,
                     .colour = Colour::kRed,
                     .discards = *ParseCards("R9")},
                    hidden);
  std::map<std::string, int> counts;
  for (uint64_t step = 0; step < 600; ++step) {
    ++counts[ToText(
        RandomAction(round.view(0), ((2 * step + 1) << 32) / 1200))];
  }
  EXPECT_EQ(counts, (std::map<std::string, int>{{"play R1", 100},
                                                {"play G9", 100},
                                                {"play W:R", 100},
                                                {"play W:G", 100},
                                                {"play W:B", 100},
                                                {"play W:Y", 100}}));
}

}  // namespace
}  // namespace unoref
