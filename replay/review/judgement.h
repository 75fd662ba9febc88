// What one answer cost, and of what kind the loss is.

#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"
#include "replay/review/answer_values.h"

namespace unoref {

enum class MistakeKind : uint8_t {
  kFault,
  kMissedCall,
  kMissedCatch,
  kCut,
  kColour,
  kChallenge,
  kBluff,
  kWildSpent,
  kWildKept,
  kDraw,
  kSeveral,
  kActionSpent,
  kActionKept,
  kColourLeft,
  kCard,
};

struct MistakeName {
  absl::string_view key;
  absl::string_view text;
};

inline constexpr std::array<MistakeName, 15> kMistakeNames = {{
    {"fault", "An illegal move or a timeout"},
    {"missed_call", "A missed call of UNO"},
    {"missed_catch", "A missed catch"},
    {"cut", "Whether to cut"},
    {"colour", "The colour named"},
    {"challenge", "Whether to challenge"},
    {"bluff", "A Wild Draw Four as a bluff"},
    {"wild_spent", "A wild spent early"},
    {"wild_kept", "A wild kept back"},
    {"draw", "Whether to play or draw"},
    {"several", "How many cards to play"},
    {"action_spent", "An action card spent early"},
    {"action_kept", "An action card kept back"},
    {"colour_left", "The colour left in play"},
    {"card", "The card played"},
}};

inline const MistakeName& NameOf(MistakeKind kind) {
  return kMistakeNames[static_cast<int>(kind)];
}

struct Judgement {
  struct Part {
    MistakeKind kind = MistakeKind::kCard;
    double cost = 0;
  };

  // That of the larger part. It is the colour only if `better` is the same
  // card.
  MistakeKind kind() const {
    const bool fits =
        parts[1].kind != MistakeKind::kColour || better.cards == played.cards;
    return parts[fits && parts[1].cost > parts[0].cost ? 1 : 0].kind;
  }
  // Whether the cost is beyond the noise, in a review of so many decisions. At
  // most one review in twenty calls any sound answer a mistake.
  bool IsMistake(int64_t decisions) const;

  Action played = {};
  Action better = {};  // The same as `played`, if none seemed better.
  // The chance of winning that was given up. Being unbiased, it may be below 0.
  Estimate cost = {};
  // What was lost by the choice of cards, and then by the colour or the call.
  std::array<Part, 2> parts = {};
};

// `ranked` is from RankAnswers.
Judgement Judge(const Position& position, absl::Span<const Action> ranked,
                const Action& played);

}  // namespace unoref
