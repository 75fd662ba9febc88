#include "referee/game/rules/notation.h"

#include <array>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

using Kind = Action::Kind;

template <typename Enum, size_t kSize>
std::string Name(const std::array<const char*, kSize>& names, Enum value) {
  return names[static_cast<int>(value)];
}

constexpr std::array kActionNames = {
    "illegal",   "play",  "draw", "pass",      "colour",  "accept",
    "challenge", "catch", "cut",  "catch cut", "timeout", "forfeit"};

std::vector<absl::string_view> Words(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

std::optional<Card> ParseCard(absl::string_view text) {
  for (const Card card : kColouredCards | kBlackCards) {
    if (absl::EqualsIgnoreCase(text, ToText(card))) return card;
  }
  return std::nullopt;
}

// Reads `R5`, `W:G`, `G` or `uno` into the action.
bool ReadArgument(absl::string_view word, Action& action) {
  if (action.uno) return false;
  action.uno = word == "uno";
  if (action.uno) return true;
  if (action.kind == Kind::kColour) {
    const bool first = action.colour == Colour::kNone;
    action.colour = ParseColour(word).value_or(Colour::kNone);
    return first && action.colour != Colour::kNone;
  }
  const size_t colon = word.find(':');
  const std::optional<Card> card = ParseCard(word.substr(0, colon));
  if (!card || action.cards.full()) return false;
  action.cards.push_back(*card);
  if (colon == absl::string_view::npos) return true;
  action.colour = ParseColour(word.substr(colon + 1)).value_or(Colour::kNone);
  return action.colour != Colour::kNone;
}

}  // namespace

std::string ToText(Card card) {
  static constexpr std::array kRanks = {"0", "1", "2",  "3", "4",
                                        "5", "6", "7",  "8", "9",
                                        "S", "R", "+2", "W", "W+4"};
  return ToText(card.colour()) + Name(kRanks, card.rank());
}

std::string ToText(absl::Span<const Card> cards) {
  return absl::StrJoin(
      cards, " ", [](std::string* out, Card card) { *out += ToText(card); });
}

std::string ToText(Colour colour) {
  return Name(std::array{"", "R", "G", "B", "Y"}, colour);
}

std::string ToText(Prompt prompt) {
  return Name(
      std::array{"over", "colour", "turn", "drawn", "penalty", "window"},
      prompt);
}

std::string ToText(const Action& action) {
  std::string text = Name(kActionNames, action.kind);
  if (!action.cards.empty()) absl::StrAppend(&text, " ", ToText(action.cards));
  if (action.colour != Colour::kNone) {
    absl::StrAppend(&text, action.cards.empty() ? " " : ":",
                    ToText(action.colour));
  }
  if (action.uno) text += " uno";
  return text;
}

std::string ToText(Event::Kind kind) {
  static constexpr std::array kNames = {"",
                                        "round_began",
                                        "dealt",
                                        "turned_up",
                                        "named_colour",
                                        "played",
                                        "cut",
                                        "drew",
                                        "passed",
                                        "called_uno",
                                        "missed_uno",
                                        "caught",
                                        "challenge_won",
                                        "challenge_lost",
                                        "faulted",
                                        "reshuffled",
                                        "forfeited",
                                        "went_out",
                                        "blocked",
                                        "scored",
                                        "ranked"};
  return Name(kNames, kind);
}

std::string ToText(DrawReason reason) {
  return Name(
      std::array{"", "chosen", "pending", "challenge", "missed_uno", "fault"},
      reason);
}

std::string ToText(Fault fault) {
  static constexpr std::array kReasons = {
      "",
      "no answer came in time",
      "the answer is empty or cannot be read",
      "the prompt does not allow that kind of answer",
      "the card is not in the hand",
      "the card does not match",
      "a black card needs a colour",
      "only a black card takes a colour",
      "only the card just drawn may be played",
      "only one card may be played here",
      "several cards need one rank, and the first needs the active colour",
      "the rules do not let that card answer a pending draw",
      "there is no Wild Draw Four to challenge",
      "there is no missed UNO to catch",
      "a cut must be on offer, and identical to the top card",
  };
  return Name(kReasons, fault);
}

std::optional<Colour> ParseColour(absl::string_view text) {
  for (const Colour colour : kColours) {
    if (absl::EqualsIgnoreCase(text, ToText(colour))) return colour;
  }
  return std::nullopt;
}

absl::StatusOr<Pile> ParseCards(absl::string_view text) {
  Pile cards;
  for (const absl::string_view word : Words(text)) {
    const std::optional<Card> card = ParseCard(word);
    if (!card) {
      return BadInput("unknown card ", Quoted(word),
                      "; cards look like R0, G9, BS, YR, R+2, W and W+4");
    }
    if (cards.full()) return BadInput("more than ", kDeckSize, " cards");
    cards.push_back(*card);
  }
  return cards;
}

Action ParseAction(absl::string_view text) {
  const std::string line =
      absl::AsciiStrToLower(absl::StrJoin(Words(text), " "));
  // Backwards, so that "catch cut" is tried before "catch". No answer forfeits.
  for (int kind = static_cast<int>(Kind::kTimeout); kind > 0; --kind) {
    const std::string name = kActionNames[kind];
    if (!absl::StartsWith(line + " ", name + " ")) continue;
    Action action = {.kind = static_cast<Kind>(kind)};
    for (const auto word : Words(absl::string_view(line).substr(name.size()))) {
      if (!ReadArgument(word, action)) return {};
    }
    return action.WellFormed();
  }
  return {};
}

}  // namespace unoref
