#include "referee/play/wire/convert.h"

#include <algorithm>

#include "referee/platform/status.h"

namespace unoref {
namespace {

using Numbers = google::protobuf::RepeatedField<int>;

// The rules' enums share the protocol's numbers, except that those of Options
// have no "unspecified" and so are one lower.
template <typename To, typename From>
To Renumber(From value, int offset = 0) {
  return static_cast<To>(static_cast<int>(value) + offset);
}

template <int kCapacity>
bool ReadCards(const Numbers& codes, FixedList<Card, kCapacity>& out) {
  if (codes.size() > kCapacity) return false;
  out.resize(codes.size());
  Card* next = out.begin();
  for (const int code : codes) {
    if (!Card::IsCode(code)) return false;
    *next++ = Card::FromCode(code);
  }
  return true;
}

bool Within(int value, int least, int most) {
  return least <= value && value <= most;
}

// What is unspecified or out of range is as in `classic`.
Options OptionsFromWire(const wire::Rules& rules) {
  Options options = {.deflection = rules.deflection(),
                     .wild_four_colourless = rules.wild_four_colourless(),
                     .cut = rules.cut(),
                     .multi_play = rules.multi_play()};
  const auto choice = []<typename Enum>(Enum& option, int value, int count) {
    if (Within(value, 1, count)) option = Renumber<Enum>(value, -1);
  };
  choice(options.scoring, rules.scoring(), 3);
  choice(options.wild_four_test, rules.wild_four_test(), 2);
  choice(options.missed_uno, rules.missed_uno(), 2);
  choice(options.stacking, rules.stacking(), 3);
  const auto number = [](int& option, int value) {
    if (value > 0) option = value;
  };
  number(options.target, rules.target());
  number(options.hand_size, rules.hand_size());
  number(options.missed_uno_penalty, rules.missed_uno_penalty());
  number(options.illegal_move_penalty, rules.illegal_move_penalty());
  number(options.timeout_penalty, rules.timeout_penalty());
  number(options.max_turns, rules.max_turns());
  number(options.max_rounds, rules.max_rounds());
  return options;
}

// Returns the first field that is missing or impossible, or null.
const char* FindBadField(const wire::DecideRequest& request) {
  const wire::View& view = request.view();
  const int last_seat = view.hand_sizes_size() - 1;
  const auto is_size = [](int size) { return Within(size, 1, kDeckSize); };
  if (!Within(request.prompt(), 1, 5)) return "prompt";
  if (!Within(last_seat + 1, kMinSeats, kMaxSeats) ||
      !std::ranges::all_of(view.hand_sizes(), is_size)) {
    return "view.hand_sizes";
  }
  if (!Within(view.seat(), 0, last_seat)) return "view.seat";
  if (!Within(view.turn(), 0, last_seat) ||
      (view.turn() != view.seat() && request.prompt() != wire::PROMPT_WINDOW)) {
    return "view.turn";
  }
  const bool after_play =
      view.challengeable() || request.prompt() == wire::PROMPT_WINDOW;
  if (!Within(view.player(), after_play ? 0 : kNoSeat, last_seat)) {
    return "view.player";
  }
  if (view.hand_size() != view.hand_sizes(view.seat())) return "view.hand";
  if (view.discards().empty()) return "view.discards";
  if (!Within(view.colour(), request.prompt() == wire::PROMPT_COLOUR ? 0 : 1,
              4)) {
    return "view.colour";
  }
  if (!Within(view.previous_colour(), 0, 4)) return "view.previous_colour";
  if (!Within(view.pending(), 0, 1'000'000)) return "view.pending";
  if (!Within(view.turns(), 0, 1'000'000)) return "view.turns";
  if (!Within(view.idle_turns(), 0, kMaxSeats)) return "view.idle_turns";
  if (request.prompt() == wire::PROMPT_DRAWN &&
      std::ranges::count(view.hand(), view.drawn()) == 0) {
    return "view.drawn";
  }
  return nullptr;
}

}  // namespace

void ToWire(const Options& options, wire::Rules& out) {
  using Rules = wire::Rules;
  out.set_scoring(Renumber<Rules::Scoring>(options.scoring, 1));
  out.set_target(options.target);
  out.set_hand_size(options.hand_size);
  out.set_wild_four_test(
      Renumber<Rules::WildFourTest>(options.wild_four_test, 1));
  out.set_missed_uno(Renumber<Rules::MissedUno>(options.missed_uno, 1));
  out.set_missed_uno_penalty(options.missed_uno_penalty);
  out.set_illegal_move_penalty(options.illegal_move_penalty);
  out.set_timeout_penalty(options.timeout_penalty);
  out.set_stacking(Renumber<Rules::Stacking>(options.stacking, 1));
  out.set_deflection(options.deflection);
  out.set_wild_four_colourless(options.wild_four_colourless);
  out.set_cut(options.cut);
  out.set_multi_play(options.multi_play);
  out.set_max_turns(options.max_turns);
  out.set_max_rounds(options.max_rounds);
}

void ToWire(const Action& action, wire::Action& out) {
  out.set_kind(Renumber<wire::Action::Kind>(action.kind));
  for (const Card card : action.cards) {
    out.add_cards(Renumber<wire::Card>(card.code()));
  }
  out.set_colour(Renumber<wire::Colour>(action.colour));
  out.set_uno(action.uno);
}

void ToWire(const Event& event, wire::Event& out) {
  out.set_kind(Renumber<wire::Event::Kind>(event.kind));
  out.set_seat(event.seat);
  for (const Card card : event.cards) {
    out.add_cards(Renumber<wire::Card>(card.code()));
  }
  out.set_number(event.number);
  out.set_colour(Renumber<wire::Colour>(event.colour));
  out.set_reason(Renumber<wire::DrawReason>(event.reason));
  out.set_fault(Renumber<wire::Fault>(event.fault));
}

Action FromWire(const wire::Action& action) {
  // An agent cannot claim a timeout or a forfeit, which have later numbers.
  if (!Within(action.kind(), 1, wire::Action::KIND_CATCH_AND_CUT) ||
      !Within(action.colour(), 0, 4)) {
    return {};
  }
  Action read = {.kind = Renumber<Action::Kind>(action.kind()),
                 .colour = Renumber<Colour>(action.colour()),
                 .uno = action.uno()};
  return ReadCards(action.cards(), read.cards) ? read.WellFormed() : Action{};
}

absl::StatusOr<OwnedView> FromWire(const wire::DecideRequest& request) {
  if (const char* field = FindBadField(request)) {
    return BadInput("the request's ", field, " is missing or impossible");
  }
  const wire::View& view = request.view();
  OwnedView owned;
  owned.board = {.options = OptionsFromWire(request.rules()),
                 .seats = view.hand_sizes_size(),
                 .prompt = Renumber<Prompt>(request.prompt()),
                 .colour = Renumber<Colour>(view.colour()),
                 .previous_colour = Renumber<Colour>(view.previous_colour()),
                 .catchable = view.catchable(),
                 .challengeable = view.challengeable(),
                 .direction = view.direction() < 0 ? -1 : 1,
                 .pending = view.pending(),
                 .turn = view.turn(),
                 .player = view.player(),
                 .turns = view.turns(),
                 .idle_turns = view.idle_turns(),
                 .draw_pile_size = view.draw_pile_size()};
  std::ranges::copy(view.hand_sizes(), owned.board.hand_sizes.begin());
  Pile hand;
  if (!ReadCards(view.hand(), hand) ||
      !ReadCards(view.discards(), owned.board.discards)) {
    return BadInput("the request has an unknown card, or too many cards");
  }
  owned.hand = Hand(hand);
  owned.seat = view.seat();
  if (Card::IsCode(view.drawn())) owned.drawn = Card::FromCode(view.drawn());
  return owned;
}

}  // namespace unoref
