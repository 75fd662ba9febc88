#include "referee/game/bots/features.h"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

namespace unoref {

namespace {

constexpr CardSet kSkipsAndReverses =
    CardsOf(Rank::kSkip) | CardsOf(Rank::kReverse);

int CountIn(const Hand& hand, CardSet faces) {
  int count = 0;
  for (const Card card : hand.faces() & faces) count += hand.count(card);
  return count;
}

// Every coloured face of a rank that is among `faces`.
CardSet SameRanks(CardSet faces) {
  uint64_t bits = (faces & kColouredCards).bits();
  bits |= std::rotl(bits, 32);
  return CardSet::FromBits(bits | std::rotl(bits, 16));
}

// 0 for a number, and then Skip, Reverse, Draw Two, Wild and Wild Draw Four.
int SymbolOf(Card card) {
  return std::max(0, static_cast<int>(card.rank()) - 9);
}

// `first`, and then the others from the longest in the hand.
std::array<Colour, 4> ColoursFrom(Colour first, const Hand& hand) {
  std::array<int, 4> keys;
  for (int i = 0; i < 4; ++i) {
    const int length =
        kColours[i] == first ? kDeckSize : CountIn(hand, CardsOf(kColours[i]));
    keys[i] = 4 * (kDeckSize - length) + i;
  }
  std::ranges::sort(keys);
  std::array<Colour, 4> order;
  std::ranges::transform(keys, order.begin(),
                         [](int key) { return kColours[key % 4]; });
  return order;
}

void AddRules(const Board& board, Features& out) {
  const Options& options = board.options;
  out.Flag(board.seats == 2);
  out.Count(board.seats - 2, 4);
  out.Flag(options.scoring == Scoring::kWinnerCollects);
  out.Flag(options.scoring == Scoring::kLowestWins);
  out.AtLeast(static_cast<int>(options.stacking), 2);
  out.Flag(options.deflection);
  out.Flag(options.cut);
  out.Flag(options.multi_play);
}

void AddHandSize(int size, int flags, Features& out) {
  out.AtLeast(size - 1, flags);
  out.Count(size, 6);
}

void AddHand(const Hand& hand, const std::array<Colour, 4>& colours, Card top,
             Features& out) {
  CardSet linked;  // The cards that lead to another colour by their rank.
  for (const Colour colour : kColours) {
    linked =
        linked | (CardsOf(colour) & SameRanks(hand.faces() - CardsOf(colour)));
  }
  for (const Colour colour : colours) {
    const CardSet suit = CardsOf(colour);
    const int length = CountIn(hand, suit);
    out.AtLeast(length, 2);
    out.Count(length, 3);
    out.Count(CountIn(hand, suit & kSkipsAndReverses));
    out.Count(CountIn(hand, suit & CardsOf(Rank::kDrawTwo)));
    out.Count(CountIn(hand, suit & linked), 2);
  }
  for (const Card black : kBlackCards) {
    out.Flag(hand.count(black) > 0);
    out.Count(hand.count(black), 2);
  }
  out.Flag(
      !(hand.faces() & (CardsOf(top.rank()) - CardsOf(colours[0]))).empty());
  out.Count(
      CountIn(hand, linked & (kSkipsAndReverses | CardsOf(Rank::kDrawTwo))), 2);
  out.Count(hand.points(), 50);
  AddHandSize(hand.size(), 7, out);
}

// The other seat with the fewest cards, and of those the first to move.
Seat Rival(const Board& board, Seat seat) {
  Seat rival = kNoSeat;
  for (int step = 0; step < board.seats; ++step) {
    const Seat other = board.After(board.turn, step);
    if (other == seat) continue;
    if (rival == kNoSeat || board.hand_sizes[other] < board.hand_sizes[rival])
      rival = other;
  }
  return rival;
}

// The faces that `hand` has no coloured card to lay on.
CardSet Unanswered(const Hand& hand) {
  CardSet faces = kColouredCards - SameRanks(hand.faces());
  for (const Colour colour : kColours) {
    if (!(hand.faces() & CardsOf(colour)).empty())
      faces = faces - CardsOf(colour);
  }
  return faces;
}

// How well `hand` is placed against `other`.
void AddContest(const Hand& hand, const Hand& other, CardSet matching,
                Features& out) {
  const CardSet unanswered = Unanswered(other);
  const CardSet playable = hand.faces() & matching;
  out.Flag(!playable.empty());
  out.Flag(!(playable - kBlackCards).empty());
  out.Flag(!(playable & kSkipsAndReverses).empty());
  out.Flag(!(playable & CardsOf(Rank::kDrawTwo)).empty());
  out.Flag(!(playable & unanswered).empty());
  out.Count(CountIn(hand, unanswered), 2);
  out.Count(CountIn(hand, SameRanks(other.faces())), 2);
}

}  // namespace

AnswerFeatures::AnswerFeatures(const View& view) : view_(view) {
  static const Hand kWholeDeck(kDeck);
  const Board& board = view.board;
  unseen_ = kWholeDeck;
  for (const Pile& seen : {view.hand.sorted(), board.discards}) {
    for (const Card card : seen) {
      if (unseen_.count(card) > 0) unseen_.Remove(card);
    }
  }
  Features& out = shared_;
  AddRules(board, out);
  out.Flag(board.options.wild_four_test == WildFourTest::kColour);
  out.Flag(board.prompt == Prompt::kDrawn);
  out.Count(board.pending, 4);
  out.OneOf(SymbolOf(board.top()), 6);
  out.Flag(board.player == view.seat);
  // So nobody else could follow the seat's own card.
  out.Flag(board.player == view.seat &&
           (board.top().number() || board.top() == kWild));
  out.Count(board.discards.size(), 30);
  AddHandSize(board.hand_sizes[board.After(view.seat)], 6, out);
  AddHandSize(board.hand_sizes[board.After(view.seat, 2)], 2, out);
  AddHandSize(board.hand_sizes[board.After(view.seat, board.seats - 1)], 4,
              out);
  AddHandSize(board.hand_sizes[Rival(board, view.seat)], 2, out);
  for (const Card black : kBlackCards)
    out.Count(20 * unseen_.count(black), unseen_.size() + 1);
}

Features AnswerFeatures::Of(const Action& answer) const {
  using enum Action::Kind;
  const Board& board = view_.board;
  const bool plays = answer.kind == kPlay;
  const Card top = plays ? answer.cards.back() : board.top();
  Colour colour = answer.colour;
  if (colour == Colour::kNone) colour = plays ? top.colour() : board.colour;
  Hand hand = view_.hand;
  for (const Card card : answer.cards) hand.Remove(card);

  Features out = shared_;
  out.OneOf(plays ? SymbolOf(top) : -1, 6);
  for (const Action::Kind kind : {kDraw, kPass, kAccept, kChallenge})
    out.Flag(answer.kind == kind);
  out.Count(answer.cards.size() - 1);
  out.Flag(plays && top == kWildDrawFour && WouldBluff(view_));
  const std::array<Colour, 4> colours = ColoursFrom(colour, hand);
  AddHand(hand, colours, top, out);
  for (const Colour each : colours) {
    out.Flag(each == board.colour);
    out.Flag(each == board.previous_colour);
    out.Count(4 * CountIn(unseen_, CardsOf(each)), unseen_.size() + 1);
  }
  const CardSet suit = CardsOf(colour);
  out.Count(CountIn(unseen_, CardsOf(top.rank()) - suit), 4);
  out.Count(CountIn(unseen_, suit & kSkipsAndReverses), 3);
  out.Count(CountIn(unseen_, suit & CardsOf(Rank::kDrawTwo)), 2);
  out.Count(CountIn(unseen_, SameRanks(hand.faces())), 8 * hand.size() + 1);
  const CardSet matching = suit | CardsOf(top.rank());
  out.AtLeast(CountIn(hand, matching), 2);
  out.Flag(!(hand.faces() & matching & kSkipsAndReverses).empty());
  out.Flag(!(hand.faces() & matching & CardsOf(Rank::kDrawTwo)).empty());
  AddDiscards(colour, top, out);
  return out;
}

// What the last plays hint of who lacks `colour`.
void AnswerFeatures::AddDiscards(Colour colour, Card top, Features& out) const {
  const Pile& discards = view_.board.discards;
  const int last = discards.size() - 1;
  out.Flag(top.rank() == discards[last].rank());
  for (int i = last - 1; i > last - 7; --i)
    out.Flag(i >= 0 && discards[i].colour() == colour);
  int left_by_wild = 0;
  int left_by_rank = 0;
  int named = 0;
  for (int i = std::max(0, last - 12); i < last; ++i) {
    const Card card = discards[i];
    const Card next = discards[i + 1];
    const int freshness = 13 - (last - i);
    if (card.black() && next.colour() == colour) named = freshness;
    if (card.colour() == colour && next.colour() != colour) {
      (next.black() ? left_by_wild : left_by_rank) = freshness;
    }
  }
  for (const int freshness : {left_by_wild, left_by_rank, named})
    out.Count(freshness, 8);
  out.Count(view_.board.turns - discards.size(), 8);
}

Features SeatFeatures(const Round& round, Seat seat, SeatSet careful) {
  const Board& board = round.board();
  const Hidden& hidden = round.hidden();
  const Seat rival = Rival(board, seat);
  const Hand& hand = hidden.hands[seat];
  const Hand& other = hidden.hands[rival];
  const auto wait = [&](Seat s) {
    return ((s - board.turn) * board.direction + board.seats) % board.seats;
  };

  Features out;
  AddRules(board, out);
  out.Flag(careful.contains(seat));
  out.Flag(careful.contains(rival));
  out.OneOf(wait(seat), 3);
  out.Count(wait(seat), 4);
  out.Flag(wait(rival) == 0);
  out.Flag(wait(rival) < wait(seat));
  out.Count(board.pending, 4);
  out.Count(wait(seat) == 0 ? board.pending : 0, 4);
  out.Flag(board.challengeable && hidden.bluffed);
  out.Flag(board.challengeable && board.player == seat);
  out.Flag(board.prompt == Prompt::kDrawn);
  const CardSet due = PlayableCards(round.view(board.turn));
  out.Flag(!due.empty());
  out.Flag(!due.empty() && board.hand_sizes[board.turn] == 1);
  out.Flag(!due.empty() && wait(seat) == 0);
  out.Flag(board.player == board.turn);
  const std::array<Colour, 4> colours = ColoursFrom(board.colour, hand);
  AddHand(hand, colours, board.top(), out);
  AddHand(other, colours, board.top(), out);
  const CardSet matching = board.colour == Colour::kNone
                               ? kColouredCards | kBlackCards
                               : MatchingCards(board);
  AddContest(hand, other, matching, out);
  AddContest(other, hand, matching, out);
  AddHandSize(board.hand_sizes[board.After(seat)], 3, out);
  AddHandSize(board.hand_sizes[board.After(seat, board.seats - 1)], 3, out);

  const Hand pile(hidden.draw_pile);
  for (const Colour colour : colours)
    out.Count(4 * CountIn(pile, CardsOf(colour)), pile.size() + 1);
  for (const Card black : kBlackCards)
    out.Count(20 * pile.count(black), pile.size() + 1);
  out.Count(8 * CountIn(pile, CardsOf(board.top().rank())), pile.size() + 1);
  out.Count(4 * CountIn(pile, matching), pile.size() + 1);
  out.Count(2 * CountIn(pile, Unanswered(hand)), pile.size() + 1);
  int points = 0;
  for (const Seat each : AllSeats(board.seats) - SeatSet{seat})
    points += hidden.hands[each].points();
  out.Count(points, 50 * (board.seats - 1));
  return out;
}

}  // namespace unoref
