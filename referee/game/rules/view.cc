#include "referee/game/rules/view.h"

namespace unoref {
namespace {

using Kind = Action::Kind;

// Every colour is active on a colourless Wild Draw Four whose draw is pending.
CardSet CardsOfActiveColour(const Board& board) {
  const bool colourless = board.pending > 0 && board.top() == kWildDrawFour &&
                          board.options.wild_four_colourless;
  return colourless ? kColouredCards : CardsOf(board.colour);
}

// The cards that may answer a pending draw, provided that they match.
CardSet AnswersToDraw(const Board& board) {
  const Options& options = board.options;
  CardSet cards;
  if (options.stacking == Stacking::kMixed) {
    cards = CardsOf(Rank::kDrawTwo) | CardSet{kWildDrawFour};
  } else if (options.stacking == Stacking::kDrawTwo &&
             board.top() != kWildDrawFour) {
    cards = CardsOf(Rank::kDrawTwo);
  }
  if (options.deflection) {
    cards = cards | CardsOf(Rank::kSkip) | CardsOf(Rank::kReverse);
  }
  return cards;
}

Fault FindFaultInSeveral(const View& view, const Action::Cards& cards) {
  if (!view.board.options.multi_play || view.board.prompt == Prompt::kDrawn) {
    return Fault::kOnlyOneCard;
  }
  for (const Card card : cards) {
    if (view.hand.count(card) < std::ranges::count(cards, card)) {
      return Fault::kNotHeld;
    }
    if (card.rank() != cards[0].rank()) return Fault::kBadSet;
  }
  return MayLeadSeveral(view.board, cards[0]) ? Fault::kNone : Fault::kBadSet;
}

Fault FindFaultInPlay(const View& view, const Action& play) {
  const Board& board = view.board;
  const Card first = play.cards[0];
  if (!view.hand.faces().contains(first)) return Fault::kNotHeld;
  if (board.prompt == Prompt::kDrawn && first != view.drawn) {
    return Fault::kNotTheDrawnCard;
  }
  if (!MatchingCards(board).contains(first)) return Fault::kDoesNotFit;
  if (board.prompt == Prompt::kPenalty &&
      !AnswersToDraw(board).contains(first)) {
    return Fault::kNoAnswerToDraw;
  }
  if (first.black() == (play.colour == Colour::kNone)) {
    return first.black() ? Fault::kColourMissing : Fault::kColourNeedless;
  }
  return play.cards.size() == 1 ? Fault::kNone
                                : FindFaultInSeveral(view, play.cards);
}

Fault FindFaultInWindow(const View& view, const Action& action) {
  if (action.catches() && !view.board.catchable) return Fault::kFalseCatch;
  if (!action.cuts()) return Fault::kNone;
  if (action.cards.size() > 1) return Fault::kOnlyOneCard;
  if (!view.hand.faces().contains(action.cards[0])) return Fault::kNotHeld;
  if (!PlayableCards(view).contains(action.cards[0])) return Fault::kBadCut;
  return action.colour == Colour::kNone ? Fault::kNone : Fault::kColourNeedless;
}

bool PromptAllows(Prompt prompt, Kind kind) {
  using enum Action::Kind;
  using Kinds = BitSet<Kind>;
  static constexpr std::array kAllowed = {
      Kinds{},
      Kinds{kColour},
      Kinds{kPlay, kDraw},
      Kinds{kPlay, kPass},
      Kinds{kPlay, kAccept, kChallenge},
      Kinds{kPass, kCatch, kCut, kCatchAndCut},
  };
  return kAllowed[static_cast<int>(prompt)].contains(kind);
}

// Plays the sorted `cards` once for each face that can end on top.
void ForEachOrder(const View& view, const Action::Cards& cards,
                  absl::FunctionRef<void(const Action&)> visit) {
  for (int last = 0; last < cards.size(); ++last) {
    if (last > 0 && cards[last] == cards[last - 1]) continue;
    Action play = {.kind = Kind::kPlay,
                   .uno = view.hand.size() == cards.size() + 1,
                   .cards = cards};
    Card* const begin = play.cards.begin();
    std::rotate(begin + last, begin + last + 1, play.cards.end());
    Card* const first = std::find_if(
        begin, play.cards.end() - 1,
        [&](Card card) { return MayLeadSeveral(view.board, card); });
    if (first == play.cards.end() - 1) continue;
    std::rotate(begin, first, first + 1);
    visit(play);
  }
}

// Scales a uniform 32-bit seed to a number below `count`.
int Pick(uint32_t seed, int count) {
  return static_cast<int>(uint64_t{seed} * count >> 32);
}

Action RandomPlay(const View& view, CardSet playable, uint32_t seed) {
  std::array<Card, 32> plays;
  int count = 0;
  for (const Card card : playable - kBlackCards) plays[count++] = card;
  const int coloured = count;
  // A black card is four plays, one for each colour.
  for (const Card card : {kWild, kWildDrawFour}) {
    std::fill_n(&plays[count], 4, card);
    count += playable.contains(card) ? 4 : 0;
  }
  const int pick = Pick(seed, count);
  return Lay(view, plays[pick], kColours[(pick - coloured) & 3]);
}

}  // namespace

CardSet MatchingCards(const Board& board) {
  return kBlackCards | CardsOfActiveColour(board) | CardsOf(board.top().rank());
}

CardSet PlayableCards(const View& view) {
  const Board& board = view.board;
  const CardSet held = view.hand.faces();
  switch (board.prompt) {
    case Prompt::kTurn:
      return held & MatchingCards(board);
    case Prompt::kDrawn:
      return CardSet{view.drawn} & MatchingCards(board);
    case Prompt::kPenalty:
      return held & MatchingCards(board) & AnswersToDraw(board);
    case Prompt::kWindow:
      return board.cuttable() ? held & CardSet{board.top()} : CardSet{};
    default:
      return {};
  }
}

bool MayLeadSeveral(const Board& board, Card first) {
  return board.options.multi_play &&
         (board.prompt == Prompt::kTurn || board.prompt == Prompt::kPenalty) &&
         CardsOfActiveColour(board).contains(first);
}

CardSet DamningCards(const Board& board) {
  if (board.pending > 0) return {};
  return board.options.wild_four_test == WildFourTest::kColour
             ? CardsOf(board.colour)
             : MatchingCards(board) - kBlackCards;
}

bool WouldBluff(const View& view) {
  return !(view.hand.faces() & DamningCards(view.board)).empty();
}

Fault FindFault(const View& view, const Action& action) {
  const Board& board = view.board;
  if (!PromptAllows(board.prompt, action.kind)) {
    if (action.kind == Kind::kTimeout) return Fault::kTimeout;
    return action.kind == Kind::kUnreadable ? Fault::kUnreadable
                                            : Fault::kWrongKind;
  }
  if (action.kind == Kind::kPlay) return FindFaultInPlay(view, action);
  if (board.prompt == Prompt::kWindow) return FindFaultInWindow(view, action);
  if (action.kind == Kind::kChallenge && !board.challengeable) {
    return Fault::kNoChallenge;
  }
  return Fault::kNone;
}

Action Lay(const View& view, Card card, Colour colour) {
  Kind kind = Kind::kPlay;
  if (view.board.prompt == Prompt::kWindow) {
    kind = view.board.catchable ? Kind::kCatchAndCut : Kind::kCut;
  }
  return {.kind = kind,
          .colour = card.black() ? colour : Colour::kNone,
          .uno = view.hand.size() == 2,
          .cards = {card}};
}

ActionList LegalActions(const View& view) {
  const Board& board = view.board;
  ActionList legal;
  for (const Card card : PlayableCards(view)) {
    for (const Colour colour : kColours) {
      legal.push_back(Lay(view, card, colour));
      if (!card.black()) break;
    }
  }
  switch (board.prompt) {
    case Prompt::kColour:
      for (const Colour colour : kColours) {
        legal.push_back({.kind = Kind::kColour, .colour = colour});
      }
      break;
    case Prompt::kTurn:
      legal.push_back({.kind = Kind::kDraw});
      break;
    case Prompt::kPenalty:
      legal.push_back({.kind = Kind::kAccept});
      if (board.challengeable) legal.push_back({.kind = Kind::kChallenge});
      break;
    default:
      if (board.catchable && !legal.empty()) {
        legal.push_back(legal[0]);
        legal[1].kind = Kind::kCut;
      }
      if (board.catchable) legal.push_back({.kind = Kind::kCatch});
      legal.push_back({.kind = Kind::kPass});
  }
  return legal;
}

void ForEachPlayOfSeveral(const View& view,
                          absl::FunctionRef<void(const Action&)> visit) {
  BitSet<Rank> ranks;
  for (const Card card : PlayableCards(view)) {
    if (MayLeadSeveral(view.board, card)) ranks.insert(card.rank());
  }
  for (const Rank rank : ranks) {
    const CardSet faces = view.hand.faces() & CardsOf(rank);
    // A set's number has a digit for each face: how many copies it takes.
    const auto choices = [&](Card card) {
      return std::min(view.hand.count(card), 2) + 1;
    };
    int sets = 1;
    for (const Card card : faces) sets *= choices(card);
    for (int set = 1; set < sets; ++set) {
      Action::Cards cards;
      int digits = set;
      for (const Card card : faces) {
        for (int i = digits % choices(card); i > 0; --i) cards.push_back(card);
        digits /= choices(card);
      }
      if (cards.size() > 1) ForEachOrder(view, cards, visit);
    }
  }
}

std::vector<Action> AllLegalActions(const View& view) {
  const ActionList single = LegalActions(view);
  std::vector<Action> all(single.begin(), single.end());
  ForEachPlayOfSeveral(view, [&](const Action& play) { all.push_back(play); });
  return all;
}

Action RandomAction(const View& view, uint32_t seed) {
  const Board& board = view.board;
  const CardSet playable = PlayableCards(view);
  if (!playable.empty()) return RandomPlay(view, playable, seed);
  switch (board.prompt) {
    case Prompt::kColour:
      return {.kind = Kind::kColour, .colour = kColours[Pick(seed, 4)]};
    case Prompt::kTurn:
      return {.kind = Kind::kDraw};
    case Prompt::kPenalty:
      return {.kind = board.challengeable && Pick(seed, 2) == 1
                          ? Kind::kChallenge
                          : Kind::kAccept};
    default:
      return {.kind = board.catchable ? Kind::kCatch : Kind::kPass};
  }
}

}  // namespace unoref
