// Reading cards and actions. A card is a `Card`, or the `int` that a repeated
// field of cards yields.
#ifndef UNOREF_CARDS_H_
#define UNOREF_CARDS_H_

#include <array>
#include <string>

#include "unoref/agent/v1/agent.pb.h"

namespace unoref::sdk {

// The ranks above the numbers 0 to 9.
inline constexpr int kSkip = 10;
inline constexpr int kReverse = 11;
inline constexpr int kDrawTwo = 12;
inline constexpr int kWild = 13;
inline constexpr int kWildDrawFour = 14;

constexpr int RankOf(int card) { return card % 16; }
constexpr bool IsBlack(int card) { return RankOf(card) >= kWild; }

// COLOUR_UNSPECIFIED for a black card.
constexpr agent::v1::Colour ColourOf(int card) {
  return static_cast<agent::v1::Colour>(IsBlack(card) ? 0 : card / 16);
}

constexpr int PointsOf(int card) {
  if (RankOf(card) < kSkip) return RankOf(card);
  return IsBlack(card) ? 50 : 20;
}

// As in replays: "R5", "GS", "B+2", "W+4".
inline std::string TextOf(int card) {
  if (card == 0 || !agent::v1::Card_IsValid(card)) return "?";
  const std::string colour = std::array{"", "R", "G", "B", "Y"}[ColourOf(card)];
  if (RankOf(card) < kSkip) return colour + std::to_string(RankOf(card));
  return colour + std::array{"S", "R", "+2", "W", "W+4"}[RankOf(card) - kSkip];
}

// As in replays: "play W:G uno", "colour R", "catch cut R5".
inline std::string TextOf(const agent::v1::Action& action) {
  if (!agent::v1::Action::Kind_IsValid(action.kind())) return "illegal";
  std::string text = std::array{"illegal", "play",     "draw",      "pass",
                                "colour",  "accept",   "challenge", "catch",
                                "cut",     "catch cut"}[action.kind()];
  for (const int card : action.cards()) text += " " + TextOf(card);
  if (action.colour() != 0 && agent::v1::Colour_IsValid(action.colour())) {
    text += action.cards().empty() ? ' ' : ':';
    text += " RGBY"[action.colour()];
  }
  return action.uno() ? text + " uno" : text;
}

}  // namespace unoref::sdk

#endif  // UNOREF_CARDS_H_
