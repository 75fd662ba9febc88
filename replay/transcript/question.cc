#include "replay/transcript/question.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

std::vector<int> HandSizes(const Board& board) {
  return {board.hand_sizes.begin(), board.hand_sizes.begin() + board.seats};
}

std::vector<std::string> LegalTexts(const View& view) {
  std::vector<std::string> texts;
  for (const Action& action : LegalActions(view)) {
    texts.push_back(ToText(action));
  }
  return texts;
}

std::string Demand(const View& view) {
  const Board& board = view.board;
  switch (board.prompt) {
    case Prompt::kColour:
      return "name the first colour";
    case Prompt::kDrawn:
      return "play the " + ToText(view.drawn) + " just drawn, or pass";
    case Prompt::kPenalty:
      return "answer a pending draw of " + Count(board.pending, "card");
    case Prompt::kWindow:
      return absl::StrCat("seat ", board.player, " has played",
                          board.catchable ? ", and missed its UNO" : "");
    default:
      return "play or draw";
  }
}

}  // namespace

Json QuestionJson(const Match& match, Seat seat) {
  const View view = match.round().view(seat);
  const Board& board = view.board;
  std::vector<int> scores;
  for (const Seat s : AllSeats(board.seats)) scores.push_back(match.score(s));
  std::vector<Seat> forfeited;
  for (const Seat s : match.forfeited()) forfeited.push_back(s);
  Json seen = {
      {"seat", seat},
      {"hand", ToText(view.hand.sorted())},
      {"hand_sizes", HandSizes(board)},
      {"discards", ToText(board.discards)},
      {"colour", ToText(board.colour)},
      {"direction", board.direction},
      {"pending", board.pending},
      {"draw_pile_size", board.draw_pile_size},
      {"drawn", board.prompt == Prompt::kDrawn ? ToText(view.drawn) : ""},
      {"turn", board.turn},
      {"player", board.player},
      {"previous_colour", ToText(board.previous_colour)},
      {"scores", scores},
      {"round", match.round().number()},
      {"turns", board.turns},
      {"idle_turns", board.idle_turns},
      {"catchable", board.catchable},
      {"challengeable", board.challengeable},
      {"forfeited", forfeited}};
  return {{"prompt", ToText(board.prompt)},
          {"view", std::move(seen)},
          {"legal", LegalTexts(view)},
          {"bluff",
           PlayableCards(view).contains(kWildDrawFour) && WouldBluff(view)}};
}

std::vector<std::vector<std::string>> QuestionRows(const Match& match,
                                                   Seat seat) {
  const View view = match.round().view(seat);
  const Board& board = view.board;
  std::string table = "top card " + ToText(board.top());
  if (board.top().black() && board.colour != Colour::kNone) {
    table += ":" + ToText(board.colour);
  }
  absl::StrAppend(&table, "; seat ", seat, "; hand sizes ",
                  absl::StrJoin(HandSizes(board), ", "));
  return {{"Asked", absl::StrCat(ToText(board.prompt), ": ", Demand(view))},
          {"Table", table},
          {"Hand", ToText(view.hand.sorted())},
          {"Legal", absl::StrJoin(LegalTexts(view), ", ")}};
}

Json AnswerJson(const Match& match, const Input& input) {
  const auto& [seat, action] = input.move;
  Json json = {{"seat", seat},
               {"legal", LegalTexts(match.round().view(seat))},
               {"answer", ToText(action)},
               {"think_ms", input.think_micros / 1e3}};
  if (!input.note.empty()) json["note"] = std::string(input.note);
  if (match.forfeited().contains(seat)) json["by_referee"] = true;
  return json;
}

Json FaultJson(Fault fault) {
  if (fault == Fault::kNone) return Json::object();
  return {{"fault", fault == Fault::kTimeout ? "timeout" : "illegal"},
          {"reason", ToText(fault)}};
}

}  // namespace unoref
