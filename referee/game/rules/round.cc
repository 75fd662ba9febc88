#include "referee/game/rules/round.h"

#include <algorithm>
#include <cassert>
#include <type_traits>
#include <utility>

namespace unoref {

static_assert(std::is_trivially_copyable_v<Round>);

using enum Event::Kind;

Round::Round(const Options& options, int seats)
    : board_{.options = options, .seats = seats} {}

Round::Round(const Board& board, const Hidden& hidden, int number)
    : board_(board), number_(number), hidden_(hidden) {
  board_.draw_pile_size = hidden.draw_pile.size();
  for (Seat seat = 0; seat < board.seats; ++seat) {
    board_.hand_sizes[seat] = hidden.hands[seat].size();
  }
  Ask(board.prompt);
}

void Round::Deal(int number, Seat dealer, const Pile& deck, World world) {
  board_ = {.options = board_.options, .seats = board_.seats};
  number_ = number;
  shuffles_ = 1;
  winner_ = kNoSeat;
  world.observer.OnEvent({.kind = kRoundBegan, .seat = dealer});

  const int dealt = board_.seats * board_.options.hand_size;
  for (int place = 0; place < board_.seats; ++place) {
    const Seat seat = board_.After(dealer, place + 1);
    Pile cards;
    for (int i = place; i < dealt; i += board_.seats) cards.push_back(deck[i]);
    hidden_.hands[seat] = Hand(cards);
    board_.hand_sizes[seat] = cards.size();
    world.observer.OnEvent({.kind = kDealt, .seat = seat, .cards = cards});
  }
  hidden_.draw_pile = Pile(absl::MakeConstSpan(deck).subspan(dealt));
  std::ranges::reverse(hidden_.draw_pile);
  TurnUpFirstCard(dealer, world);
}

void Round::TurnUpFirstCard(Seat dealer, World world) {
  Pile& pile = hidden_.draw_pile;
  while (true) {
    world.observer.OnEvent({.kind = kTurnedUp, .cards = {&pile.back(), 1}});
    if (pile.back() != kWildDrawFour) break;
    std::ranges::rotate(pile, pile.end() - 1);
  }
  const Card first = pile.pop_back();
  board_.discards.push_back(first);
  board_.draw_pile_size = pile.size();
  board_.colour = first.colour();
  board_.turn = board_.After(dealer);
  switch (first.rank()) {
    case Rank::kWild:
      return Ask(Prompt::kColour);
    case Rank::kDrawTwo:
      board_.pending = 2;
      return Accept(world);
    case Rank::kSkip:
      return AskForTurn(Prompt::kTurn, board_.After(board_.turn), world);
    case Rank::kReverse:
      board_.direction = -1;
      return AskForTurn(Prompt::kTurn, dealer, world);
    default:
      return AskForTurn(Prompt::kTurn, board_.turn, world);
  }
}

Fault Round::Answer(Seat seat, const Action& action, World world) {
  assert(asked_.contains(seat));
  const Fault fault = FindFault(view(seat), action);
  if (board_.prompt == Prompt::kWindow) {
    NoteWindowAnswer(seat, action, fault);
    if (asked_.empty()) CloseWindow(world);
    return fault;
  }
  if (board_.prompt == Prompt::kTurn || board_.prompt == Prompt::kPenalty) {
    ++board_.turns;
    ++board_.idle_turns;
  }
  if (fault == Fault::kNone) {
    Perform(seat, action, world);
  } else {
    Recover(seat, fault, world);
  }
  return fault;
}

void Round::Perform(Seat seat, const Action& action, World world) {
  switch (action.kind) {
    case Action::Kind::kPlay:
      return Play(seat, action, world);
    case Action::Kind::kDraw:
      if (Draw(seat, 1, DrawReason::kChosen, world) == 1) {
        return Ask(Prompt::kDrawn);
      }
      return AskForTurn(Prompt::kTurn, board_.After(seat), world);
    case Action::Kind::kColour:
      return NameColour(action.colour, world);
    case Action::Kind::kAccept:
      return Accept(world);
    case Action::Kind::kChallenge:
      return Challenge(seat, world);
    default:
      world.observer.OnEvent({.kind = kPassed, .seat = seat});
      return AskForTurn(Prompt::kTurn, board_.After(seat), world);
  }
}

void Round::Recover(Seat seat, Fault fault, World world) {
  Penalise(seat, fault, world);
  if (board_.prompt == Prompt::kColour) return NameColour(Colour::kRed, world);
  Accept(world);
}

void Round::NameColour(Colour colour, World world) {
  board_.colour = colour;
  world.observer.OnEvent(
      {.kind = kNamedColour, .colour = colour, .seat = board_.turn});
  AskForTurn(Prompt::kTurn, board_.turn, world);
}

void Round::Play(Seat seat, const Action& play, World world) {
  LayCards(seat, play);
  world.observer.OnEvent({.kind = play.cuts() ? kCut : kPlayed,
                          .colour = play.colour,
                          .seat = seat,
                          .cards = play.cards});
  const int left = hidden_.hands[seat].size();
  if (left == 0) {
    Draw(board_.turn, board_.pending, DrawReason::kPending, world);
    winner_ = seat;
    world.observer.OnEvent({.kind = kWentOut, .seat = seat});
    return Ask(Prompt::kOver);
  }
  if (left == 1) {
    world.observer.OnEvent(
        {.kind = play.uno ? kCalledUno : kMissedUno, .seat = seat});
    const Options& options = board_.options;
    board_.catchable = !play.uno && options.missed_uno == MissedUno::kCaught;
    if (!play.uno && !board_.catchable) {
      Draw(seat, options.missed_uno_penalty, DrawReason::kMissedUno, world);
    }
  }
  if (board_.catchable || board_.cuttable()) return Ask(Prompt::kWindow);
  AskNextSeat(world);
}

// Moves the cards, applies their symbols and finds the next seat.
void Round::LayCards(Seat seat, const Action& play) {
  Hand& hand = hidden_.hands[seat];
  const Card top = play.cards.back();
  board_.challengeable = top == kWildDrawFour && board_.pending == 0;
  if (board_.challengeable) hidden_.bluffed = WouldBluff(view(seat));
  for (const Card card : play.cards) {
    hand.Remove(card);
    board_.discards.push_back(card);
  }
  if (board_.challengeable) hidden_.bluffer_hand = hand;
  board_.hand_sizes[seat] = hand.size();
  board_.previous_colour = board_.colour;
  board_.colour = top.black() ? play.colour : top.colour();
  board_.player = seat;
  board_.idle_turns = 0;

  const auto count = [&](Rank rank) {
    return top.rank() == rank ? play.cards.size() : 0;
  };
  const int reverses = count(Rank::kReverse);
  const int skips = std::min(count(Rank::kSkip), board_.seats - 1);
  board_.direction *= 1 - 2 * (reverses % 2);
  board_.pending += 2 * count(Rank::kDrawTwo) + 4 * count(Rank::kWildDrawFour);
  int steps = 1 + skips;
  if (board_.seats == 2 && reverses > 0) steps = 2;
  if (board_.pending > 0) steps = std::max(skips, 1);
  board_.turn = board_.After(seat, steps);
}

void Round::Challenge(Seat seat, World world) {
  const Pile shown = hidden_.bluffer_hand.sorted();
  world.observer.OnEvent(
      {.kind = hidden_.bluffed ? kChallengeWon : kChallengeLost,
       .seat = seat,
       .cards = shown});
  board_.challengeable = false;
  board_.pending = 0;
  if (hidden_.bluffed) {
    Draw(board_.player, 4, DrawReason::kChallenge, world);
    return AskForTurn(Prompt::kTurn, seat, world);
  }
  Draw(seat, 6, DrawReason::kChallenge, world);
  AskForTurn(Prompt::kTurn, board_.After(seat), world);
}

void Round::NoteWindowAnswer(Seat seat, const Action& action, Fault fault) {
  asked_.erase(seat);
  window_.faults[seat] = fault;
  if (fault != Fault::kNone) return;
  if (action.catches()) window_.catchers.insert(seat);
  if (action.cuts()) window_.cutters.insert(seat);
  if (action.uno) window_.uno_callers.insert(seat);
}

void Round::CloseWindow(World world) {
  const Window window = std::exchange(window_, {});
  const Seat player = board_.player;
  board_.catchable = false;
  const auto in_seat_order = [&](auto visit) {
    for (int step = 1; step < board_.seats; ++step) {
      visit(board_.After(player, step));
    }
  };
  in_seat_order([&](Seat seat) {
    const Fault fault = window.faults[seat];
    if (fault != Fault::kNone) Penalise(seat, fault, world);
  });
  Seat cutter = kNoSeat;
  in_seat_order([&](Seat seat) {
    if (window.catchers.contains(seat)) {
      world.observer.OnEvent({.kind = kCaught, .seat = seat});
    }
    if (cutter == kNoSeat && window.cutters.contains(seat)) cutter = seat;
  });
  if (!window.catchers.empty()) {
    Draw(player, board_.options.missed_uno_penalty, DrawReason::kMissedUno,
         world);
  }
  if (cutter != kNoSeat) {
    return Play(cutter,
                {.kind = Action::Kind::kCut,
                 .uno = window.uno_callers.contains(cutter),
                 .cards = {board_.top()}},
                world);
  }
  // A penalty card must not buy the next seat a way out.
  if (window.faults[board_.turn] > Fault::kTimeout) return Accept(world);
  AskNextSeat(world);
}

void Round::Penalise(Seat seat, Fault fault, World world) {
  world.observer.OnEvent({.kind = kFaulted, .fault = fault, .seat = seat});
  int cards = board_.options.illegal_move_penalty;
  if (fault == Fault::kTimeout) {
    cards =
        board_.prompt == Prompt::kWindow ? 0 : board_.options.timeout_penalty;
  }
  Draw(seat, cards, DrawReason::kFault, world);
}

void Round::AskNextSeat(World world) {
  if (board_.pending == 0) return AskForTurn(Prompt::kTurn, board_.turn, world);
  if (board_.challengeable || board_.options.deflection ||
      board_.options.stacking != Stacking::kOff) {
    return AskForTurn(Prompt::kPenalty, board_.turn, world);
  }
  Accept(world);
}

// The seat to move draws whatever is pending, and its turn is over.
void Round::Accept(World world) {
  board_.challengeable = false;
  Draw(board_.turn, std::exchange(board_.pending, 0), DrawReason::kPending,
       world);
  AskForTurn(Prompt::kTurn, board_.After(board_.turn), world);
}

void Round::AskForTurn(Prompt prompt, Seat seat, World world) {
  board_.turn = seat;
  if (board_.turns >= board_.options.max_turns ||
      board_.idle_turns >= board_.seats) {
    world.observer.OnEvent({.kind = kBlocked});
    prompt = Prompt::kOver;
  }
  Ask(prompt);
}

void Round::Ask(Prompt prompt) {
  board_.prompt = prompt;
  asked_ = {board_.turn};
  if (prompt == Prompt::kWindow) {
    asked_ = AllSeats(board_.seats) - SeatSet{board_.player};
  } else if (prompt == Prompt::kOver) {
    asked_ = {};
    board_.pending = 0;
  }
}

// Returns how many cards there were to draw; the rest is forgiven.
int Round::Draw(Seat seat, int count, DrawReason reason, World world) {
  if (count == 0) return 0;
  Hand& hand = hidden_.hands[seat];
  Pile cards;
  while (cards.size() < count) {
    if (hidden_.draw_pile.empty()) Reshuffle(world);
    if (hidden_.draw_pile.empty()) break;
    hidden_.drawn = hidden_.draw_pile.pop_back();
    hand.Add(hidden_.drawn);
    cards.push_back(hidden_.drawn);
    board_.idle_turns = 0;
  }
  board_.hand_sizes[seat] = hand.size();
  board_.draw_pile_size = hidden_.draw_pile.size();
  world.observer.OnEvent(
      {.kind = kDrew, .reason = reason, .seat = seat, .cards = cards});
  return cards.size();
}

void Round::Reshuffle(World world) {
  if (board_.discards.size() == 1) return;
  Pile& pile = hidden_.draw_pile;
  pile = board_.discards;
  board_.discards = {pile.pop_back()};
  world.chance.Shuffle(number_, shuffles_++, absl::MakeSpan(pile));
  world.observer.OnEvent({.kind = kReshuffled, .cards = pile});
  std::ranges::reverse(pile);
}

PerSeat<int> Round::Points() const {
  const bool collects = board_.options.scoring == Scoring::kWinnerCollects;
  PerSeat<int> points = {};
  if (collects && winner_ == kNoSeat) return points;
  for (Seat seat = 0; seat < board_.seats; ++seat) {
    points[collects ? winner_ : seat] += hidden_.hands[seat].points();
  }
  return points;
}

}  // namespace unoref
