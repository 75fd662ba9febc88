#include "agents_sdk/engine/messages.h"

#include <algorithm>
#include <optional>
#include <type_traits>

#include "agents_sdk/engine/fields.h"
#include "referee/platform/status.h"
#include "referee/play/wire/request_writer.h"

namespace unoref::engine {
namespace {

using Request = wire::DecideRequest;
constexpr int kMillion = 1'000'000;
constexpr int kHighestScore = 1'001'000'000;

// Calls `visit(field, name, value, largest)`. An enum's field is one higher
// than its value.
template <typename Visit>
void ForEachRule(Rules& rules, Visit visit) {
  using R = wire::Rules;
  Options& o = rules.options;
  visit(R::kScoringFieldNumber, "scoring", o.scoring, 3);
  visit(R::kTargetFieldNumber, "target", o.target, 1000 * kMillion);
  visit(R::kHandSizeFieldNumber, "hand_size", o.hand_size, 10);
  visit(R::kWildFourTestFieldNumber, "wild_four_test", o.wild_four_test, 2);
  visit(R::kMissedUnoFieldNumber, "missed_uno", o.missed_uno, 2);
  visit(R::kMissedUnoPenaltyFieldNumber, "missed_uno_penalty",
        o.missed_uno_penalty, 20);
  visit(R::kIllegalMovePenaltyFieldNumber, "illegal_move_penalty",
        o.illegal_move_penalty, 20);
  visit(R::kTimeoutPenaltyFieldNumber, "timeout_penalty", o.timeout_penalty,
        20);
  visit(R::kStackingFieldNumber, "stacking", o.stacking, 3);
  visit(R::kDeflectionFieldNumber, "deflection", o.deflection, 1);
  visit(R::kWildFourColourlessFieldNumber, "wild_four_colourless",
        o.wild_four_colourless, 1);
  visit(R::kCutFieldNumber, "cut", o.cut, 1);
  visit(R::kMultiPlayFieldNumber, "multi_play", o.multi_play, 1);
  visit(R::kMaxTurnsFieldNumber, "max_turns", o.max_turns, kMillion);
  visit(R::kMaxRoundsFieldNumber, "max_rounds", o.max_rounds, kMillion);
  visit(R::kFaultLimitFieldNumber, "fault_limit", rules.fault_limit,
        kLargestFaultLimit);
}

// The one message that `add` adds to a RequestWriter, in the given field.
template <typename Add>
std::string Written(int field, const Game& game, Seat seat, int first_event,
                    Add add) {
  int next = first_event;
  const auto next_event = [&]() -> std::optional<Event> {
    if (next == game.event_count()) return std::nullopt;
    const Event event = game.event(next++);
    return seat == kNoSeat ? event : SeenBy(seat, event);
  };
  RequestWriter writer;
  add(writer, NewEvents{0, first_event, next_event});
  return std::string(FieldReader(writer.bytes()).Message(field, "a message"));
}

std::string WrittenDecision(const Game& game, Seat seat, uint32_t seed,
                            int first_event) {
  return Written(wire::PlayRequest::kDecisionsFieldNumber, game, seat,
                 first_event, [&](RequestWriter& out, const NewEvents& events) {
                   out.AddDecision(0, seed, game.match(), seat, events);
                 });
}

template <typename Read>
auto Reading(const char* what, Read read) -> absl::StatusOr<decltype(read())> {
  try {
    return read();
  } catch (const BadField& error) {
    return BadInput("the ", what, "'s ", error.what());
  }
}

Action ToAction(absl::string_view bytes) {
  using A = wire::Action;
  const FieldReader in(bytes);
  return Action{
      .kind = in.Number<Action::Kind>(A::kKindFieldNumber, "kind", 0,
                                      A::KIND_CATCH_AND_CUT),
      .colour = in.Number<Colour>(A::kColourFieldNumber, "colour", 0, 4),
      .uno = in.Number<bool>(A::kUnoFieldNumber, "uno", 0, 1),
      .cards = in.Cards<Action::Cards>(A::kCardsFieldNumber, "list of cards")}
      .WellFormed();
}

Rules ToRules(const FieldReader& in) {
  Rules rules;
  ForEachRule(rules, [&]<typename Value>(int field, const char* name,
                                         Value& value, int largest) {
    const int least = std::is_same_v<Value, bool> ? 0 : 1;
    value = static_cast<Value>(in.Number(field, name, least, largest) -
                               std::is_enum_v<Value>);
  });
  return rules;
}

Board ToBoard(const FieldReader& in, const Options& options, Prompt prompt) {
  using V = wire::View;
  const std::vector<int> sizes =
      in.Numbers(V::kHandSizesFieldNumber, "view.hand_sizes", 1, kDeckSize);
  const int seats = static_cast<int>(sizes.size());
  if (seats < kMinSeats || seats > kMaxSeats) throw BadField("view.hand_sizes");
  Board board = {
      .options = options,
      .seats = seats,
      .prompt = prompt,
      .colour = in.Number<Colour>(V::kColourFieldNumber, "view.colour",
                                  prompt == Prompt::kColour ? 0 : 1, 4),
      .previous_colour = in.Number<Colour>(V::kPreviousColourFieldNumber,
                                           "view.previous_colour", 0, 4),
      .catchable = in.Number<bool>(V::kCatchableFieldNumber, "view.catchable",
                                   0, prompt == Prompt::kWindow ? 1 : 0),
      .challengeable = in.Number<bool>(V::kChallengeableFieldNumber,
                                       "view.challengeable", 0, 1),
      .direction = in.Signed(V::kDirectionFieldNumber, "view.direction", 1),
      .pending = in.Number(V::kPendingFieldNumber, "view.pending", 0, kMillion),
      .turn = in.Number(V::kTurnFieldNumber, "view.turn", 0, seats - 1),
      .player = in.Signed(V::kPlayerFieldNumber, "view.player", seats - 1),
      .turns = in.Number(V::kTurnsFieldNumber, "view.turns", 0, kMillion),
      .idle_turns =
          in.Number(V::kIdleTurnsFieldNumber, "view.idle_turns", 0, kMaxSeats),
      .draw_pile_size = in.Number(V::kDrawPileSizeFieldNumber,
                                  "view.draw_pile_size", 0, kDeckSize),
      .discards = in.Cards(V::kDiscardsFieldNumber, "view.discards")};
  std::ranges::copy(sizes, board.hand_sizes.begin());
  if (board.direction == 0) throw BadField("view.direction");
  if (board.discards.empty()) throw BadField("view.discards");
  if (board.challengeable && board.top() != kWildDrawFour) {
    throw BadField("view.challengeable");
  }
  if (board.player == kNoSeat &&
      (board.challengeable || prompt == Prompt::kWindow)) {
    throw BadField("view.player");
  }
  return board;
}

void ReadSeat(const FieldReader& in, Position& position) {
  using V = wire::View;
  const Board& board = position.board;
  const int last = board.seats - 1;
  position.seat = in.Number(V::kSeatFieldNumber, "view.seat", 0, last);
  if (board.prompt == Prompt::kWindow ? position.seat == board.player
                                      : position.seat != board.turn) {
    throw BadField("view.seat");
  }
  position.hand = Hand(in.Cards(V::kHandFieldNumber, "view.hand"));
  if (position.hand.size() != board.hand_sizes[position.seat]) {
    throw BadField("view.hand");
  }
  if (board.prompt == Prompt::kDrawn) {
    const Pile drawn = in.Cards(V::kDrawnFieldNumber, "view.drawn");
    if (drawn.empty() || position.hand.count(drawn.back()) == 0) {
      throw BadField("view.drawn");
    }
    position.drawn = drawn.back();
  }
  const std::vector<int> scores =
      in.Numbers(V::kScoresFieldNumber, "view.scores", 0, kHighestScore);
  if (std::ssize(scores) != board.seats) throw BadField("view.scores");
  std::ranges::copy(scores, position.scores.begin());
  position.round = in.Number(V::kRoundFieldNumber, "view.round", 1,
                             board.options.max_rounds);
  for (const Seat seat :
       in.Numbers(V::kForfeitedFieldNumber, "view.forfeited", 0, last)) {
    position.forfeited.insert(seat);
  }
  if (position.forfeited.contains(position.seat) ||
      position.forfeited.size() >= last) {
    throw BadField("view.forfeited");
  }
}

void Hear(const FieldReader& in, Position& position) {
  using E = wire::Event;
  const Pile cards = in.Cards(E::kCardsFieldNumber, "events.cards");
  position.knowledge->Hear(
      {.kind = in.Number<Event::Kind>(E::kKindFieldNumber, "events.kind", 1,
                                      E::KIND_RANKED),
       .colour =
           in.Number<Colour>(E::kColourFieldNumber, "events.colour", 0, 4),
       .reason = in.Number<DrawReason>(E::kReasonFieldNumber, "events.reason",
                                       0, wire::DRAW_REASON_FAULT),
       .fault = in.Number<Fault>(E::kFaultFieldNumber, "events.fault", 0,
                                 wire::FAULT_BAD_CUT),
       .seat = in.Number(E::kSeatFieldNumber, "events.seat", 0,
                         position.board.seats - 1),
       .number = in.Number(E::kNumberFieldNumber, "events.number", 0, kMillion),
       .cards = cards});
}

Position ToPosition(const FieldReader& in) {
  const Rules rules =
      ToRules(FieldReader(in.Message(Request::kRulesFieldNumber, "`rules`")));
  const FieldReader view(in.Message(Request::kViewFieldNumber, "view"));
  Position position;
  position.fault_limit = rules.fault_limit;
  position.board = ToBoard(view, rules.options,
                           in.Number<Prompt>(Request::kPromptFieldNumber,
                                             "prompt", 1, wire::PROMPT_WINDOW));
  ReadSeat(view, position);
  position.knowledge.emplace(rules.options, position.board.seats,
                             position.seat);
  for (const auto event : in.Messages(Request::kEventsFieldNumber)) {
    Hear(FieldReader(event), position);
  }
  return position;
}

}  // namespace

std::string WriteDecision(const Game& game) {
  std::string rule_bytes;
  Rules rules = game.rules();
  ForEachRule(rules, [&]<typename Value>(int field, const char* /*name*/,
                                         Value value, int /*largest*/) {
    AddNumber(field, static_cast<int>(value) + std::is_enum_v<Value>,
              rule_bytes);
  });
  std::string bytes =
      WrittenDecision(game, game.due(), game.seed(), game.heard(game.due()));
  AddMessage(Request::kRulesFieldNumber, rule_bytes, bytes);
  return bytes;
}

std::string WriteAnswer(const Game& game, const Action& action) {
  using A = wire::Action;
  std::string bytes;
  AddNumber(A::kKindFieldNumber, static_cast<int>(action.kind), bytes);
  for (const Card card : action.cards) {
    AddNumber(A::kCardsFieldNumber, card.code(), bytes);
  }
  AddNumber(A::kColourFieldNumber, static_cast<int>(action.colour), bytes);
  AddNumber(A::kUnoFieldNumber, action.uno, bytes);
  AddNumber(A::kBluffFieldNumber,
            action.lays_cards() && action.cards[0] == kWildDrawFour &&
                WouldBluff(game.view()),
            bytes);
  return bytes;
}

std::string WriteAnswers(const Game& game, absl::Span<const Action> actions) {
  std::string bytes;
  for (const Action& action : actions) {
    AddMessage(Request::kLegalFieldNumber, WriteAnswer(game, action), bytes);
  }
  return bytes;
}

std::string WriteView(const Game& game, Seat seat) {
  const std::string bytes = WrittenDecision(game, seat, 0, game.event_count());
  return std::string(
      FieldReader(bytes).Message(Request::kViewFieldNumber, "view"));
}

std::string WriteEnding(const Game& game, Seat seat, int first_event) {
  return Written(wire::PlayRequest::kEndingsFieldNumber, game, seat,
                 first_event, [&](RequestWriter& out, const NewEvents& events) {
                   out.AddEnding(game.match(), seat, events);
                 });
}

absl::StatusOr<Action> ReadAnswer(absl::string_view bytes) {
  return Reading("action", [&] { return ToAction(bytes); });
}

absl::StatusOr<std::vector<Action>> ReadAnswers(absl::string_view bytes) {
  return Reading("action", [&] {
    std::vector<Action> actions;
    for (const absl::string_view action :
         FieldReader(bytes).Messages(Request::kLegalFieldNumber)) {
      actions.push_back(ToAction(action));
    }
    return actions;
  });
}

absl::StatusOr<Position> ReadDecision(absl::string_view bytes) {
  return Reading("decision", [&] { return ToPosition(FieldReader(bytes)); });
}

}  // namespace unoref::engine
