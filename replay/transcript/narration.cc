#include "replay/transcript/narration.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

std::string Painted(absl::string_view text, Colour colour, bool paint) {
  static constexpr std::array kCodes = {"1", "31", "32", "94", "33"};
  if (!paint) return std::string(text);
  return absl::StrCat("\x1b[", kCodes[static_cast<int>(colour)], "m", text,
                      "\x1b[0m");
}

std::string ShowColour(Colour colour, bool paint) {
  static constexpr std::array kNames = {"", "red", "green", "blue", "yellow"};
  return Painted(kNames[static_cast<int>(colour)], colour, paint);
}

const char* Because(DrawReason reason) {
  static constexpr std::array kReasons = {"",
                                          "",
                                          " and is skipped",
                                          " for the challenge",
                                          " for the missed UNO",
                                          " for the fault"};
  return kReasons[static_cast<int>(reason)];
}

std::string ChallengeReason(const Board& board, bool won, bool paint) {
  const std::string start =
      absl::StrCat("the colour was ", ShowColour(board.previous_colour, paint),
                   ", and the hand had ");
  if (board.options.wild_four_test == WildFourTest::kColour) {
    return start + (won ? "some" : "none");
  }
  // A reshuffle may have taken the card that the Wild Draw Four covered.
  const int size = board.discards.size();
  const Card under = size > 1 ? board.discards[size - 2] : kWildDrawFour;
  return absl::StrCat(start, won ? "a match" : "no match",
                      under.black() ? "" : " for " + ShowCards({under}, paint));
}

// Empty for an event that is no ruling, or that holds its own reason.
std::string Reason(const Table& table, const Event& event, bool paint) {
  using enum Event::Kind;
  const Board& board = table.match().round().board();
  switch (event.kind) {
    case kChallengeWon:
    case kChallengeLost:
      return ChallengeReason(board, event.kind == kChallengeWon, paint);
    case kForfeited: {
      const int limit = table.setup().fault_limit;
      return table.match().faults(event.seat) < limit
                 ? "its agent is retired"
                 : "it has reached the limit of " + Count(limit, "fault");
    }
    case kBlocked:
      return board.turns < board.options.max_turns
                 ? "every seat has had a turn, and no card was played or drawn"
                 : "it has reached the limit of " + Count(board.turns, "turn");
    default:
      return "";
  }
}

}  // namespace

std::string ShowCards(absl::Span<const Card> cards, bool paint) {
  return absl::StrJoin(cards, " ", [&](std::string* out, Card card) {
    *out += Painted(ToText(card), card.colour(), paint);
  });
}

std::string Narrate(const Event& event, bool paint) {
  using enum Event::Kind;
  const std::string cards = event.cards.empty() ? Count(event.number, "card")
                                                : ShowCards(event.cards, paint);
  switch (event.kind) {
    case kRoundBegan:
      return "deals";
    case kDealt:
      return "is dealt " + cards;
    case kTurnedUp:
      return cards + " is turned up";
    case kNamedColour:
      return "names " + ShowColour(event.colour, paint);
    case kPlayed:
      if (event.colour == Colour::kNone) return "plays " + cards;
      return "plays " + cards + " as " + ShowColour(event.colour, paint);
    case kCut:
      return "cuts in with " + cards;
    case kDrew:
      return "draws " + cards + Because(event.reason);
    case kPassed:
      return "passes";
    case kCalledUno:
      return "calls UNO";
    case kMissedUno:
      return "does not call UNO";
    case kCaught:
      return "catches the missed UNO";
    case kChallengeWon:
      return "challenges, is shown " + cards + ", and is right";
    case kChallengeLost:
      return "challenges, is shown " + cards + ", and is wrong";
    case kFaulted:
      if (event.fault == Fault::kNone) return "faults";
      return "faults: " + ToText(event.fault);
    case kReshuffled:
      return absl::StrCat(
          "the discards become a draw pile of ",
          Count(event.number + std::ssize(event.cards), "card"));
    case kForfeited:
      return "forfeits the match";
    case kWentOut:
      return "goes out";
    case kBlocked:
      return "the round is blocked";
    case kScored:
      return "scores " + WithCommas(event.number);
    case kRanked:
      return absl::StrCat("has rank ", event.number);
  }
  return "";
}

std::string Narrate(const Table& table, const Event& event, bool paint) {
  const std::string reason = Reason(table, event, paint);
  return absl::StrCat(Narrate(event, paint), reason.empty() ? "" : ": ",
                      reason);
}

}  // namespace unoref
