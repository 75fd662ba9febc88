#include "referee/game/rules/match.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_split.h"
#include "referee/game/rules/notation.h"

namespace unoref {
namespace {

using testing::ElementsAre;

// A match in which each shuffle brings given cards to the top.
class StackedMatch final : public Chance {
 public:
  StackedMatch(const Options& options, int seats, int fault_limit,
               std::vector<std::string> tops)
      : match(options, seats, fault_limit), tops_(std::move(tops)) {
    match.Deal({*this, observer_});
  }

  void Shuffle(int /*round*/, int /*count*/, absl::Span<Card> cards) override {
    const Pile top = *ParseCards(tops_.at(next_++));
    for (int i = 0; i < top.size(); ++i) {
      std::iter_swap(&cards[i], std::find(&cards[i], cards.end(), top[i]));
    }
  }

  // Moves such as "0 play R1, 1 forfeit".
  void Play(absl::string_view moves) {
    for (const absl::string_view move : absl::StrSplit(moves, ", ")) {
      const Seat seat = move[0] - '0';
      ASSERT_TRUE(match.asked().contains(seat)) << move;
      const Action forfeit = {.kind = Action::Kind::kForfeit};
      match.Answer(
          seat,
          move.substr(2) == "forfeit" ? forfeit : ParseAction(move.substr(2)),
          {*this, observer_});
      if (match.needs_deal()) match.Deal({*this, observer_});
    }
  }

  std::vector<int> Each(int (Match::*get)(Seat) const) const {
    std::vector<int> values;
    for (const Seat seat : AllSeats(match.seats())) {
      values.push_back((match.*get)(seat));
    }
    return values;
  }

  Match match;

 private:
  std::vector<std::string> tops_;
  size_t next_ = 0;
  NoObserver observer_;
};

// The last of three seats wins this draw, so seat 0 gets the first card.
constexpr const char* kLastDeals = "R1 R2 R3";

TEST(Match, TheHighestNumberDealsAndOnlyTiedSeatsDrawAgain) {
  const StackedMatch game({}, 4, 10, {"R7 W G7 B+2", "R1 R2 R9", ""});
  EXPECT_EQ(game.match.dealer(), 2);
}

TEST(Match, TheDealMovesLeftAndScoresAddUpBelowTheTarget) {
  StackedMatch game({.target = 60, .hand_size = 1}, 3, 10,
                    {kLastDeals, "R1 G9 GS R5", "R1 W G9 R5", ""});
  game.Play("0 play R1");
  EXPECT_EQ(game.match.dealer(), 0);
  game.Play("1 play R1");
  EXPECT_EQ(game.match.dealer(), 1);
  EXPECT_FALSE(game.match.over());
  EXPECT_THAT(game.Each(&Match::score), ElementsAre(29, 59, 0));
}

TEST(Match, ReachingTheTargetExactlyEndsIt) {
  StackedMatch game({.target = 29, .hand_size = 1}, 3, 10,
                    {kLastDeals, "R1 G9 GS R5"});
  game.Play("0 play R1");
  EXPECT_TRUE(game.match.over());
  EXPECT_THAT(game.Each(&Match::Rank), ElementsAre(1, 2, 2));
}

TEST(Match, InLowestWinsTheLowestRanksFirstAndMaxRoundsEndsIt) {
  StackedMatch game(
      {.scoring = Scoring::kLowestWins, .hand_size = 1, .max_rounds = 1}, 3, 10,
      {kLastDeals, "R1 GS G9 R5"});
  game.Play("0 play R1");
  EXPECT_TRUE(game.match.over());
  EXPECT_THAT(game.Each(&Match::Rank), ElementsAre(1, 3, 2));
}

TEST(Match, TheWinnerOfASingleRoundIsAheadOfAHandWorthNothing) {
  StackedMatch game({.scoring = Scoring::kSingleRound, .hand_size = 1}, 3, 10,
                    {kLastDeals, "R1 G9 G0 R5"});
  game.Play("0 play R1");
  EXPECT_THAT(game.Each(&Match::Rank), ElementsAre(1, 3, 2));
}

TEST(Match, TheFaultLimitForfeitsAndLeavesTheRoundUnscored) {
  StackedMatch game(
      {.scoring = Scoring::kLowestWins, .hand_size = 1, .max_turns = 3}, 2, 2,
      {"R1 R2", "G1 G9 R5"});
  game.Play("0 timeout, 1 illegal");
  EXPECT_FALSE(game.match.over());
  game.Play("0 illegal");
  EXPECT_TRUE(game.match.over());
  EXPECT_THAT(game.Each(&Match::score), ElementsAre(0, 0));
  EXPECT_THAT(game.Each(&Match::Rank), ElementsAre(2, 1));
}

TEST(Match, AForfeitedSeatKeepsItsTurnAndRanksLastEvenIfItWins) {
  StackedMatch game({.target = 1, .hand_size = 1}, 3, 10,
                    {kLastDeals, "R1 G9 GS R5"});
  game.Play("0 forfeit, 0 play R1");
  EXPECT_THAT(game.Each(&Match::score), ElementsAre(29, 0, 0));
  EXPECT_THAT(game.Each(&Match::Rank), ElementsAre(3, 1, 1));
}

TEST(Match, ALaterForfeitRanksAboveAnEarlierOne) {
  StackedMatch game({.hand_size = 1}, 3, 1, {kLastDeals, "G1 G9 GS R5"});
  game.Play("0 timeout, 1 forfeit");
  EXPECT_TRUE(game.match.over());
  EXPECT_THAT(game.Each(&Match::Rank), ElementsAre(3, 2, 1));
}

TEST(Match, SeatsThatForfeitInOneWindowTieHoweverTheyDoIt) {
  for (const char* window : {"1 timeout, 2 illegal", "1 forfeit, 2 timeout",
                             "1 illegal, 2 forfeit", "1 forfeit, 2 forfeit"}) {
    StackedMatch game({.hand_size = 2}, 3, 1,
                      {kLastDeals, "R1 G1 B1 R2 G2 B2 R5"});
    game.Play("0 play R1");
    game.Play(window);
    EXPECT_TRUE(game.match.over()) << window;
    EXPECT_THAT(game.Each(&Match::Rank), ElementsAre(1, 2, 2)) << window;
  }
}

}  // namespace
}  // namespace unoref
