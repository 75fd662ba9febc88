#include <gtest/gtest.h>

#include "referee/game/rules/notation.h"
#include "referee/play/match/batch.h"
#include "tests/support/message_text.h"
#include "tests/support/wild_play.h"

namespace unoref {
namespace {

// The decision that a seat is sent, read by protobuf's own parser.
wire::DecideRequest Sent(const Match& match, Seat seat,
                         std::vector<Event> events = {}) {
  RequestWriter writer;
  std::ranges::reverse(events);
  const auto next = [&]() -> std::optional<Event> {
    if (events.empty()) return std::nullopt;
    const Event event = events.back();
    events.pop_back();
    return event;
  };
  writer.AddDecision(uint64_t{1} << 50, 0xFFFFFFFF, match, seat,
                     {7, 300, next});
  wire::PlayRequest request;
  EXPECT_TRUE(request.ParseFromString(std::string(writer.bytes())));
  EXPECT_EQ(request.ByteSizeLong(), writer.bytes().size());
  return request.decisions().empty() ? wire::DecideRequest()
                                     : request.decisions(0);
}

TEST(Wire, ADecisionCarriesTheWholeViewAndEveryLegalAnswer) {
  PlayWildly(200, [](const Match& match, World, Rng&) {
    const Seat seat = match.asked().first();
    const View view = match.round().view(seat);
    wire::DecideRequest sent = Sent(match, seat);
    ToWire(view.board.options, *sent.mutable_rules());
    const absl::StatusOr<OwnedView> read = FromWire(sent);
    ASSERT_EQ(read.status(), absl::OkStatus());
    ASSERT_TRUE(read->board == view.board && read->hand == view.hand &&
                read->seat == seat && read->drawn == view.drawn);
    ASSERT_EQ(sent.view().scores(seat), match.score(seat));
    ASSERT_EQ(sent.view().forfeited_size(), match.forfeited().size());
    const ActionList legal = LegalActions(view);
    ASSERT_EQ(sent.legal_size(), legal.size());
    for (int i = 0; i < legal.size(); ++i) {
      ASSERT_TRUE(FromWire(sent.legal(i)) == legal[i]);
    }
  });
}

TEST(Wire, APlayIsMarkedAsABluffJustWhenItWouldLoseAChallenge) {
  int bluffs = 0;
  PlayWildly(200, [&](const Match& match, World world, Rng&) {
    const Seat seat = match.asked().first();
    const wire::DecideRequest sent = Sent(match, seat);
    for (const wire::Action& action : sent.legal()) {
      if (action.kind() != wire::Action::KIND_PLAY) continue;
      Round after = match.round();
      after.Answer(seat, FromWire(action), world);
      ASSERT_EQ(action.bluff(),
                after.board().challengeable && after.hidden().bluffed);
      bluffs += action.bluff() ? 1 : 0;
    }
  });
  EXPECT_GT(bluffs, 100);
}

TEST(Wire, EventsKeepTheirFieldsHoweverManyThereAre) {
  PlayWildly(1, [](const Match& match, World, Rng&) {
    const Event event = {.kind = Event::Kind::kDrew,
                         .colour = Colour::kBlue,
                         .reason = DrawReason::kChallenge,
                         .fault = Fault::kBadCut,
                         .seat = 9,
                         .number = 1000,
                         .cards = kDeck};
    const wire::DecideRequest sent =
        Sent(match, match.asked().first(), std::vector(200, event));
    ASSERT_EQ(sent.events_size(), 200);
    EXPECT_EQ(sent.id(), uint64_t{1} << 50);
    EXPECT_EQ(sent.seed(), 0xFFFFFFFF);
    EXPECT_EQ(sent.match_id(), 7);
    EXPECT_EQ(sent.first_event(), 300);
    wire::Event last = sent.events(199);
    EXPECT_EQ(last.cards(0), wire::CARD_RED_0);
    EXPECT_EQ(last.cards(107), wire::CARD_WILD_DRAW_FOUR);
    last.clear_cards();
    EXPECT_EQ(MessageText(last),
              "kind: KIND_DREW seat: 9 number: 1000 colour: COLOUR_BLUE "
              "reason: DRAW_REASON_CHALLENGE fault: FAULT_BAD_CUT");
  });
}

// Writes out all that one seat is told of events.
class SeatsEar final : public Observer {
 public:
  explicit SeatsEar(Seat seat) : seat_(seat) {}

  void OnEvent(const Event& event) override {
    const Event seen = SeenBy(seat_, event);
    text += testing::PrintToString(std::tuple(
        ToText(seen.kind), seen.seat, seen.number, ToText(seen.cards),
        ToText(seen.colour), ToText(seen.reason), ToText(seen.fault)));
    // From here on the hidden cards rightly show.
    reveals = reveals || event.kind == Event::Kind::kScored ||
              event.kind == Event::Kind::kRanked ||
              event.kind == Event::Kind::kChallengeWon ||
              event.kind == Event::Kind::kChallengeLost ||
              (event.kind == Event::Kind::kDrew && event.seat == seat_);
  }

  std::string text;
  bool reveals = false;

 private:
  Seat seat_;
};

// The same match, with every card that `viewer` cannot see somewhere else.
Match Reshuffled(const Match& match, Seat viewer, Rng& rng) {
  Match twin = match;
  auto& hidden = const_cast<Hidden&>(twin.round().hidden());
  const SeatSet others = AllSeats(match.seats()) - SeatSet{viewer};
  Pile pool = hidden.draw_pile;
  for (const Seat seat : others) {
    for (const Card card : hidden.hands[seat].sorted()) pool.push_back(card);
  }
  for (int i = pool.size(); i > 1; --i)
    std::swap(pool[i - 1], pool[rng.Below(i)]);
  for (const Seat seat : others) {
    hidden.hands[seat] = {};
    while (hidden.hands[seat].size() < match.round().board().hand_sizes[seat]) {
      hidden.hands[seat].Add(pool.pop_back());
    }
  }
  hidden.draw_pile = pool;
  const Seat turn = match.round().board().turn;
  if (viewer != turn) hidden.drawn = hidden.hands[turn].faces().first();
  hidden.bluffed = !hidden.bluffed;
  return twin;
}

TEST(Wire, ReshufflingTheHiddenCardsNeverChangesWhatASeatIsSent) {
  int compared = 0;
  PlayWildly(200, [&](const Match& match, World world, Rng& rng) {
    const Seat viewer = rng.Below(match.seats());
    Match real = match;
    Match twin = Reshuffled(match, viewer, rng);
    ASSERT_EQ(Sent(real, viewer).SerializeAsString(),
              Sent(twin, viewer).SerializeAsString());

    // The same goes for what follows from an answer that suits both.
    const Seat seat = match.asked().first();
    const Action action = WildAction(real.round().view(seat), rng);
    const auto is_fault = [&](const Match& m) {
      return FindFault(m.round().view(seat), action) != Fault::kNone;
    };
    if (is_fault(real) != is_fault(twin) ||
        match.round().board().prompt == Prompt::kWindow) {
      return;
    }
    SeatsEar in_real(viewer);
    SeatsEar in_twin(viewer);
    real.Answer(seat, action, {world.chance, in_real});
    twin.Answer(seat, action, {world.chance, in_twin});
    if (in_real.reveals || in_twin.reveals) return;
    ++compared;
    ASSERT_EQ(in_real.text, in_twin.text);
    ASSERT_TRUE(real.asked() == twin.asked());
  });
  EXPECT_GT(compared, 3000);
}

TEST(Wire, OnlyTheChallengerIsShownTheHand) {
  const Event shown = {
      .kind = Event::Kind::kChallengeWon, .seat = 1, .cards = kDeck};
  EXPECT_EQ(SeenBy(1, shown).cards.size(), 108);
  EXPECT_TRUE(SeenBy(2, shown).cards.empty());
  EXPECT_TRUE(SeenBy(0, {.kind = Event::Kind::kReshuffled, .cards = kDeck})
                  .cards.empty());
}

TEST(Wire, AnAgentCannotClaimATimeoutOrSendFieldsThatDoNotFit) {
  const auto read = [](int kind, const std::vector<int>& cards, int colour) {
    wire::Action action;
    action.set_kind(static_cast<wire::Action::Kind>(kind));
    action.mutable_cards()->Add(cards.begin(), cards.end());
    action.set_colour(static_cast<wire::Colour>(colour));
    action.set_uno(true);
    return ToText(FromWire(action));
  };
  EXPECT_EQ(read(1, {93}, 2), "play W:G uno");
  EXPECT_EQ(read(2, {}, 0), "draw");
  for (const int kind : {-1, 0, 10, 11, 257})
    EXPECT_EQ(read(kind, {}, 0), "illegal");
  for (const int card : {-16, 0, 15, 29, 77, 80, 95, 272}) {
    EXPECT_EQ(read(1, {card}, 0), "illegal");
  }
  EXPECT_EQ(read(1, {}, 0), "illegal");
  EXPECT_EQ(read(1, std::vector(1000, 17), 0), "illegal");
  EXPECT_EQ(read(1, {93}, 5), "illegal");
  EXPECT_EQ(read(2, {17}, 0), "illegal");
  EXPECT_EQ(read(3, {}, 1), "illegal");
  EXPECT_EQ(read(4, {}, 0), "illegal");
}

TEST(Wire, ABacklogOfEventsLosesItsOldestToStayWithinAMessage) {
  const unoref::Setup setup({.max_turns = 1'000'000}, 10, {});
  Table table(setup, {1, 1, {0, 1}});
  // Seats that play only from a large hand keep the round going.
  while (table.event_count() < 200'000) {
    const Seat seat = table.match().asked().first();
    const View view = table.match().round().view(seat);
    const ActionList legal = LegalActions(view);
    table.Apply({{seat, view.hand.size() > 20 ? legal[0] : legal.back()}});
    ASSERT_FALSE(table.match().round().over());
  }
  Batch batch;
  batch.Reset(setup, {});
  EventCursor cursor;
  batch.AddDecision(1, table, table.match().asked().first(), cursor);
  wire::PlayRequest request;
  ASSERT_TRUE(request.ParseFromString(std::string(batch.bytes())));
  const wire::DecideRequest& sent = request.decisions(0);
  EXPECT_LT(batch.bytes().size(), 500'000);
  EXPECT_GT(sent.events_size(), 20'000);
  EXPECT_EQ(sent.first_event() + sent.events_size(), table.event_count());
}

}  // namespace
}  // namespace unoref
