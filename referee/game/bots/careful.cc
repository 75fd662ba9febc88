#include <algorithm>
#include <array>
#include <limits>

#include "referee/game/bots/bots.h"

namespace unoref {
namespace {

// How many cards of each colour a hand has, by Colour.
using Lengths = std::array<int, 5>;

Lengths ColourLengths(const Hand& hand) {
  Lengths lengths = {};
  for (const Card card : hand.faces() - kBlackCards) {
    lengths[static_cast<int>(card.colour())] += hand.count(card);
  }
  return lengths;
}

Colour LongestColour(const Lengths& lengths) {
  return *std::ranges::max_element(
      kColours, {}, [&](Colour c) { return lengths[static_cast<int>(c)]; });
}

int Appeal(const View& view, const Lengths& lengths, Card card) {
  const Board& board = view.board;
  const bool threatened = board.hand_sizes[board.After(view.seat)] <= 2;
  if (card == kWild) return -100;
  if (card == kWildDrawFour) {
    if (WouldBluff(view)) return -200;
    return threatened ? 100 : -110;
  }
  int appeal = 10 * lengths[static_cast<int>(card.colour())] + card.points();
  if (threatened && !card.number()) appeal += 50;
  if (MayLeadSeveral(board, card)) {
    appeal += 20 * (view.hand.faces() & CardsOf(card.rank())).size();
  }
  return appeal;
}

// Adds every other card of the first one's rank, to end on the longest colour.
void AddSameRank(const View& view, const Lengths& lengths, Action& play) {
  const Card first = play.cards[0];
  for (const Card card : view.hand.faces() & CardsOf(first.rank())) {
    const int copies = view.hand.count(card) - (card == first ? 1 : 0);
    for (int i = 0; i < copies && !play.cards.full(); ++i) {
      play.cards.push_back(card);
    }
  }
  std::ranges::sort(play.cards.begin() + 1, play.cards.end(), {}, [&](Card c) {
    return std::pair(lengths[static_cast<int>(c.colour())], c);
  });
  play.uno = view.hand.size() - play.cards.size() == 1;
}

Action BestPlay(const View& view, CardSet playable) {
  const Lengths lengths = ColourLengths(view.hand);
  Card best;
  int best_appeal = std::numeric_limits<int>::min();
  for (const Card card : playable) {
    const int appeal = Appeal(view, lengths, card);
    if (appeal > best_appeal) best = card;
    best_appeal = std::max(best_appeal, appeal);
  }
  Action play = Lay(view, best, LongestColour(lengths));
  if (MayLeadSeveral(view.board, best)) AddSameRank(view, lengths, play);
  return play;
}

}  // namespace

Action Careful(const View& view, uint32_t /*seed*/) {
  using enum Action::Kind;
  const Board& board = view.board;
  const CardSet playable = PlayableCards(view);
  if (!playable.empty()) return BestPlay(view, playable);
  switch (board.prompt) {
    case Prompt::kColour:
      return {.kind = kColour,
              .colour = LongestColour(ColourLengths(view.hand))};
    case Prompt::kTurn:
      return {.kind = kDraw};
    case Prompt::kPenalty:
      // A large hand seldom has nothing that matches.
      return {.kind = board.challengeable && board.hand_sizes[board.player] >= 5
                          ? kChallenge
                          : kAccept};
    default:
      return {.kind = board.catchable ? kCatch : kPass};
  }
}

}  // namespace unoref
