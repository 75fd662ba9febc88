#include "referee/game/bots/sampler.h"

#include <gmock/gmock.h>

#include <map>
#include <vector>

#include "referee/game/rules/notation.h"
#include "tests/support/wild_play.h"

namespace unoref {
namespace {

// Tells each seat's Knowledge what that seat sees.
class Listeners final : public Observer {
 public:
  void OnEvent(const Event& event) override {
    if (event.kind == Event::Kind::kRoundBegan) events_.clear();
    events_.emplace_back(event, Pile(event.cards));
  }

  Knowledge Of(const Round& round, Seat seat) const {
    Knowledge knowledge(round.board().options, round.board().seats, seat);
    for (auto [event, cards] : events_) {
      event.cards = cards;
      knowledge.Hear(SeenBy(seat, event));
    }
    return knowledge;
  }

 private:
  std::vector<std::pair<Event, Pile>> events_;
};

// A round of one's own making. Seat 0 moves first, on a red 0.
class Staged {
 public:
  Staged(const std::vector<std::string>& hands, const std::string& pile,
         const std::string& turned_up = "R0")
      : round_(Options{.hand_size = ParseCards(hands[0])->size()},
               hands.size()) {
    Pile deck;
    for (int i = 0; i < round_.board().options.hand_size; ++i) {
      for (const std::string& hand : hands)
        deck.push_back((*ParseCards(hand))[i]);
    }
    const Pile next = *ParseCards(turned_up + " " + pile);
    for (const Card card : next) deck.push_back(card);
    Hand rest(kDeck);
    for (const Card card : deck) rest.Remove(card);
    for (const Card card : rest.sorted()) deck.push_back(card);
    round_.Deal(1, hands.size() - 1, deck, {dice_, listeners_});
  }

  const Round& round() const { return round_; }

  void Answer(std::initializer_list<const char*> answers) {
    for (const char* answer : answers) {
      ASSERT_EQ(round_.Answer(round_.asked().first(), ParseAction(answer),
                              {dice_, listeners_}),
                Fault::kNone)
          << answer;
    }
  }

  // The share of a seat's samples of which `holds` is true.
  template <typename Holds>
  double Share(Seat seat, bool infer, Holds holds) {
    const Knowledge knowledge = listeners_.Of(round_, seat);
    const Sampler sampler =
        *Sampler::Make(round_.view(seat), &knowledge, infer);
    EXPECT_TRUE(sampler.informed());
    int count = 0;
    for (int i = 0; i < 2000; ++i)
      count += holds(sampler.Sample(dice_).hidden()) ? 1 : 0;
    return count / 2000.0;
  }

 private:
  Dice dice_{1};
  Listeners listeners_;
  Round round_;
};

bool HoldsRed(const Hand& hand) {
  return !(hand.faces() & CardsOf(Colour::kRed)).empty();
}

TEST(Sampler, KeepsAHandThatAChallengeShowed) {
  Staged staged({"W+4 G1 G2 B7", "G5 Y1 Y2 Y3"}, "");
  staged.Answer({"play W+4:G", "challenge", "play G1"});
  EXPECT_EQ(staged.Share(1, false,
                         [](const Hidden& h) {
                           return ToText(h.hands[0].sorted()) == "G2 B7";
                         }),
            1);
}

TEST(Sampler, AThirdSeatLearnsFromTheVerdictOfAChallenge) {
  const auto matches = [](const Hidden& h) {
    return HoldsRed(h.hands[0]) ||
           !(h.hands[0].faces() & CardsOf(Rank{0})).empty();
  };
  for (const bool bluff : {false, true}) {
    Staged staged({bluff ? "W+4 G1 R2" : "W+4 G1 G2", "Y1 Y2 Y3", "B1 B2 B3"},
                  "");
    staged.Answer({"play W+4:G", "challenge"});
    EXPECT_EQ(staged.Share(2, false, matches), bluff ? 1 : 0);
  }
}

TEST(Sampler, AWildDrawFourIsABluffExactlyWhenTheSampledHandMakesItOne) {
  Staged staged({"W+4 G1 G2", "Y1 Y2 Y3"}, "");
  staged.Answer({"play W+4:G"});
  EXPECT_EQ(staged.Share(1, false,
                         [](const Hidden& h) {
                           const bool matches =
                               HoldsRed(h.hands[0]) ||
                               !(h.hands[0].faces() & CardsOf(Rank{0})).empty();
                           return h.bluffed == matches &&
                                  h.bluffer_hand == h.hands[0];
                         }),
            1);
}

TEST(Sampler, KeepsAWildDrawFourThatWentUnderThePile) {
  Staged staged({"G1 G2", "Y1 Y2"}, "", "W+4 R0");
  EXPECT_EQ(staged.Share(0, false,
                         [](const Hidden& h) {
                           return h.draw_pile[0] == kWildDrawFour;
                         }),
            1);
}

TEST(Sampler, AReshuffleShowsWhatThePileAndTheOtherHandHold) {
  Staged staged({"R1 R2 R3 G4 G5", "R4 R5 R6 Y4 Y5"}, "");
  staged.Answer({"play R1", "play R4", "play R2", "play R5"});
  while (staged.round().board().discards.size() > 1)
    staged.Answer({"draw", "pass"});
  const Hidden truth = staged.round().hidden();
  const Seat drawer = staged.round().board().After(staged.round().board().turn);
  EXPECT_EQ(staged.Share(drawer, false,
                         [&](const Hidden& h) {
                           return h.hands == truth.hands &&
                                  Hand(h.draw_pile) == Hand(truth.draw_pile);
                         }),
            1);
}

TEST(Sampler, InfersThatASeatWhichDrewHadLittleToPlayOnlyIfAsked) {
  Staged staged({"G1 G2 G3", "Y1 Y2 Y3"}, "B5");
  staged.Answer({"draw", "pass"});
  const auto red = [](const Hidden& h) { return HoldsRed(h.hands[0]); };
  EXPECT_LT(staged.Share(1, true, red), 0.1);
  // 24 of the 104 unseen cards are red, and the hand has four.
  EXPECT_NEAR(staged.Share(1, false, red),
              1 - 80.0 * 79 * 78 * 77 / (104 * 103 * 102 * 101), 0.03);
}

TEST(Sampler, EverySampleIsAWholeDeckThatTheSeatCannotTellFromTheTruth) {
  Listeners listeners;
  std::map<bool, int> informed;
  PlayWildly(150, listeners, [&](const Match& match, World, Rng& rng) {
    if (rng.Below(40) > 0) return;
    const Round& round = match.round();
    const View view = round.view(match.asked().first());
    const Knowledge knowledge = listeners.Of(round, view.seat);
    const Sampler sampler = *Sampler::Make(view, &knowledge, rng.Below(2) == 0);
    ++informed[sampler.informed()];
    ASSERT_TRUE(sampler.informed() || match.seats() > 2);
    Dice dice(rng.Next());
    const Round sample = sampler.Sample(dice);
    ASSERT_EQ(sample.board(), round.board());
    ASSERT_EQ(sample.view(view.seat).hand, view.hand);
    ASSERT_EQ(sample.view(view.seat).drawn, view.drawn);
    Hand all(sample.hidden().draw_pile);
    for (const Card card : sample.board().discards) all.Add(card);
    for (const Hand& hand : sample.hidden().hands) {
      for (const Card card : hand.sorted()) all.Add(card);
    }
    ASSERT_EQ(all, Hand(kDeck));
  });
  EXPECT_LT(informed[false], informed[true] / 20);
}

TEST(Sampler, EventsThatCannotBeTrueLeaveOnlyTheView) {
  const Staged staged({"G1 G2", "Y1 Y2"}, "");
  Rng rng(1);
  for (int trial = 0; trial < 3000; ++trial) {
    Knowledge knowledge({}, 2, 0);
    knowledge.Hear({.kind = Event::Kind::kRoundBegan});
    for (int i = 0; i < 30; ++i) {
      const absl::Span<const Card> cards(kDeck.data() + rng.Below(100),
                                         rng.Below(3));
      knowledge.Hear({.kind = static_cast<Event::Kind>(rng.Below(22)),
                      .colour = static_cast<Colour>(rng.Below(5)),
                      .reason = static_cast<DrawReason>(rng.Below(3)),
                      .seat = rng.Below(2),
                      .number = rng.Below(6) - 1,
                      .cards = cards});
    }
    ASSERT_FALSE(
        Sampler::Make(staged.round().view(0), &knowledge, true)->informed());
  }
}

}  // namespace
}  // namespace unoref
