#include "replay/json.h"

#include "referee/rules/notation.h"

namespace unoref {

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace);
}

Json ToJson(const Options& options) {
  Json json;
  for (const auto& [key, value] : ListOptions(options)) {
    // Numbers and switches are written as JSON writes them.
    json[key] = Json::accept(value) ? Json::parse(value) : Json(value);
  }
  return json;
}

Json ToJson(const Round& round) {
  const Board& board = round.board();
  Json json = {
      {"hands", Json::array()},         {"top", ToText(board.top())},
      {"colour", ToText(board.colour)}, {"direction", board.direction},
      {"pending", board.pending},       {"draw_pile", board.draw_pile_size},
      {"prompt", ToText(board.prompt)}, {"asked", Json::array()}};
  for (const Seat seat : AllSeats(board.seats)) {
    json["hands"].push_back(ToText(round.hidden().hands[seat].sorted()));
  }
  for (const Seat seat : round.asked()) json["asked"].push_back(seat);
  if (round.over()) {
    json["winner"] = round.winner();
    const PerSeat<int> points = round.Points();
    json["points"] = std::vector(points.begin(), points.begin() + board.seats);
  }
  return json;
}

}  // namespace unoref
