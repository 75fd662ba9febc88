#include "agents_sdk/engine/arrays.h"

#include <algorithm>
#include <array>

#include "unoref/engine_c.h"

namespace unoref::engine {
namespace {

using enum Action::Kind;

constexpr int kFaceCount = 54;
constexpr int kFirstBlack = 52;  // Both among the faces and among the actions.
constexpr int kFirstColour = 60;
constexpr int kFirstBare = 64;
constexpr std::array kBareKinds = {kDraw,  kPass, kAccept,     kChallenge,
                                   kCatch, kCut,  kCatchAndCut};
static_assert(kBareKinds[kPassNumber - kFirstBare] == kPass);
static_assert(kFirstBare + kBareKinds.size() == UNOREF_ACTION_COUNT);

// A row of a CardSet has three places to spare, and the last holds the black
// cards.
int FaceOf(Card card) {
  const int index = static_cast<int>(card);
  return index - 3 * (index / 16);
}

Card CardOf(int face) { return Card(face + 3 * std::min(face / 13, 3)); }

}  // namespace

void WriteVector(const Match& match, Seat seat, float* vector) {
  const View view = match.round().view(seat);
  const Board& board = view.board;
  std::fill_n(vector, UNOREF_VECTOR_SIZE, 0);
  for (const Card card : view.hand.faces()) {
    vector[FaceOf(card)] = view.hand.count(card);
  }
  for (const Card card : board.discards) ++vector[kFaceCount + FaceOf(card)];
  vector[2 * kFaceCount + FaceOf(board.top())] = 1;
  if (board.colour != Colour::kNone) {
    vector[161 + static_cast<int>(board.colour)] = 1;
  }
  if (board.prompt != Prompt::kOver) {
    vector[165 + static_cast<int>(board.prompt)] = 1;
  }
  for (int step = 0; step < board.seats; ++step) {
    const Seat other = board.After(seat, step);
    vector[171 + step] = board.hand_sizes[other];
    vector[181 + step] = match.score(other);
  }
  vector[191] = board.seats;
  vector[192] = board.pending;
  vector[193] = board.draw_pile_size;
  vector[194] = board.catchable;
  vector[195] = board.challengeable;
  vector[196] = view.hand.faces().contains(kWildDrawFour) &&
                match.asked().contains(seat) &&
                PlayableCards(view).contains(kWildDrawFour) && WouldBluff(view);
}

int NumberOf(const Action& action) {
  const int colour = static_cast<int>(action.colour) - 1;
  if (action.kind == kColour) return kFirstColour + colour;
  if (action.kind != kPlay) {
    return kFirstBare +
           (std::ranges::find(kBareKinds, action.kind) - kBareKinds.begin());
  }
  const int face = FaceOf(action.cards[0]);
  return face < kFirstBlack ? face
                            : kFirstBlack + 4 * (face - kFirstBlack) + colour;
}

Action ActionOf(int number, const View& view) {
  if (number >= kFirstColour && number < kFirstBare) {
    return {.kind = kColour, .colour = kColours[number % 4]};
  }
  Action action = {.kind = kPlay};
  if (number < kFirstBlack) {
    action.cards = {CardOf(number)};
  } else if (number < kFirstColour) {
    action.cards = {CardOf(kFirstBlack + (number - kFirstBlack) / 4)};
    action.colour = kColours[number % 4];
  } else {
    action.kind = kBareKinds[number - kFirstBare];
    if (action.cuts()) action.cards = {view.board.top()};
  }
  action.uno = action.lays_cards() && view.hand.size() == 2;
  return action;
}

}  // namespace unoref::engine
