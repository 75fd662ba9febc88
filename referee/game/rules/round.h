// One round of UNO, as a pure state machine.
//
// Seats take turns to lay a card that matches the top discard, or to draw, and
// the first to empty its hand wins. The round waits at one prompt at a time:
//
//   colour   the first card turned up was a Wild
//   turn     play or draw
//   drawn    play the card just drawn, or pass
//   penalty  a draw is pending: accept it, challenge it or play on it
//   window   after a play, every other seat may catch a missed UNO or cut in
//
// Any answer at all moves the round on: one that the prompt does not allow is a
// fault, and is penalised. docs/rules.md has every ruling.
//
// A Round is trivially copyable and never allocates. Chance is an input.
#pragma once

#include "absl/types/span.h"
#include "referee/game/rules/action.h"
#include "referee/game/rules/event.h"
#include "referee/game/rules/view.h"

namespace unoref {

class Chance {
 public:
  virtual ~Chance() = default;

  // Puts `cards` in their new order, top first. `count` is the number of
  // shuffles that the round has had.
  virtual void Shuffle(int round, int count, absl::Span<Card> cards) = 0;
};

// All that the rules touch outside their own state.
struct World {
  Chance& chance;
  Observer& observer;
};

// The facts of a round that some seat does not know.
struct Hidden {
  Pile draw_pile = {};  // Top last.
  Card drawn = {};
  PerSeat<Hand> hands = {};
  // While a Wild Draw Four may be challenged: the verdict, and the evidence.
  bool bluffed = false;
  Hand bluffer_hand = {};
};

class Round {
 public:
  // A round that has not been dealt.
  Round(const Options& options, int seats);

  // A round in mid-play, at `board.prompt`.
  Round(const Board& board, const Hidden& hidden, int number = 0);

  // Begins round `number` with `deck`, top first. After the hands it must hold
  // a card that is not a Wild Draw Four.
  void Deal(int number, Seat dealer, const Pile& deck, World world);

  // `seat` must be asked, and `action` well formed. A window changes nothing
  // until its last answer.
  Fault Answer(Seat seat, const Action& action, World world);

  int number() const { return number_; }
  bool over() const { return board_.prompt == Prompt::kOver; }
  SeatSet asked() const { return asked_; }
  const Board& board() const { return board_; }
  const Hidden& hidden() const { return hidden_; }
  View view(Seat seat) const {
    const bool drew = board_.prompt == Prompt::kDrawn && seat == board_.turn;
    return {board_, hidden_.hands[seat], seat, drew ? hidden_.drawn : Card{}};
  }

  // Once the round is over: who went out, or kNoSeat if it was blocked, and
  // what each seat adds to its score.
  Seat winner() const { return winner_; }
  PerSeat<int> Points() const;

 private:
  // The answers given so far in an open window.
  struct Window {
    SeatSet catchers;
    SeatSet cutters;
    SeatSet uno_callers;
    PerSeat<Fault> faults = {};
  };

  void TurnUpFirstCard(Seat dealer, World world);
  void Perform(Seat seat, const Action& action, World world);
  void Recover(Seat seat, Fault fault, World world);
  void NameColour(Colour colour, World world);
  void Play(Seat seat, const Action& play, World world);
  void LayCards(Seat seat, const Action& play);
  void Challenge(Seat seat, World world);
  void NoteWindowAnswer(Seat seat, const Action& action, Fault fault);
  void CloseWindow(World world);
  void Penalise(Seat seat, Fault fault, World world);
  void AskNextSeat(World world);
  void Accept(World world);
  void AskForTurn(Prompt prompt, Seat seat, World world);
  void Ask(Prompt prompt);
  int Draw(Seat seat, int count, DrawReason reason, World world);
  void Reshuffle(World world);

  Board board_;
  SeatSet asked_;
  Window window_;
  int number_ = 0;
  int shuffles_ = 1;
  Seat winner_ = kNoSeat;
  Hidden hidden_;
};

}  // namespace unoref
