#include "replay/cases/judge.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "replay/cases/case_fields.h"

namespace unoref {
namespace {

// Plays a case's `reshuffles`. With none left, the discards keep their order.
class GivenShuffles final : public Chance {
 public:
  explicit GivenShuffles(std::vector<Pile> piles) : piles_(std::move(piles)) {}

  void Shuffle(int /*round*/, int /*count*/, absl::Span<Card> cards) override {
    if (next_ == piles_.size()) return;
    const Pile& pile = piles_[next_++];
    if (Hand(pile) == Hand(cards)) {
      std::ranges::copy(pile, cards.begin());
    } else {
      status_.Update(BadInput(
          "reshuffle ", next_,
          " must hold just the cards that are shuffled: ", ToText(cards)));
    }
  }

  const absl::Status& status() const { return status_; }

 private:
  std::vector<Pile> piles_;
  size_t next_ = 0;
  absl::Status status_;
};

absl::StatusOr<std::vector<Pile>> ReadPiles(const CaseFields& fields,
                                            const char* field) {
  ASSIGN_OR_RETURN(const std::vector<std::string> texts, fields.Texts(field));
  if (texts.size() > 100'000) return BadInput(field, ": over 100,000 entries");
  std::vector<Pile> piles;
  for (const std::string& text : texts) {
    ASSIGN_OR_RETURN(const Pile cards, At(field, ParseCards(text)));
    piles.push_back(cards);
  }
  return piles;
}

absl::Status RefuseFields(const CaseFields& fields, const char* start,
                          std::initializer_list<const char*> others) {
  for (const char* other : others) {
    if (fields.Has(other)) {
      return BadInput(other, " does not go with ", start,
                      "; start from a deck or from hands, not both");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Round> StartFromDeck(const CaseFields& fields,
                                    const Options& options, World world) {
  RETURN_IF_ERROR(RefuseFields(
      fields, "deck",
      {"hands", "draw_pile", "discards", "colour", "direction", "turn"}));
  ASSIGN_OR_RETURN(const int seats,
                   fields.Number("seats", kMinSeats, kMaxSeats, std::nullopt));
  ASSIGN_OR_RETURN(const Seat dealer, fields.Number("dealer", 0, seats - 1, 0));
  ASSIGN_OR_RETURN(const Pile deck, fields.Cards("deck"));
  const int dealt = seats * options.hand_size;
  if (deck.size() <= dealt ||
      std::all_of(deck.begin() + dealt, deck.end(),
                  [](Card card) { return card == kWildDrawFour; })) {
    return BadInput("deck: too few cards to deal ", dealt,
                    " and turn up one that is not W+4");
  }
  Round round(options, seats);
  round.Deal(1, dealer, deck, world);
  return round;
}

absl::StatusOr<Colour> ReadColour(const CaseFields& fields, Card top) {
  ASSIGN_OR_RETURN(const std::string text, fields.Text("colour"));
  if (text.empty() && top.black()) {
    return BadInput("the top card is black, so the case needs a colour");
  }
  if (text.empty()) return top.colour();
  if (const std::optional<Colour> colour = ParseColour(text)) return *colour;
  return BadInput("colour: ", Quoted(text), " is not R, G, B or Y");
}

absl::StatusOr<Round> StartFromHands(const CaseFields& fields,
                                     const Options& options) {
  ASSIGN_OR_RETURN(const std::vector<Pile> hands, ReadPiles(fields, "hands"));
  const auto seats = static_cast<int>(hands.size());
  if (seats < kMinSeats || seats > kMaxSeats) {
    return BadInput("a case needs a deck, or 2 to 10 hands");
  }
  RETURN_IF_ERROR(RefuseFields(fields, "hands", {"dealer"}));
  RETURN_IF_ERROR(fields.Number("seats", seats, seats, seats).status());
  Board board = {.options = options, .seats = seats, .prompt = Prompt::kTurn};
  Hidden hidden;
  ASSIGN_OR_RETURN(hidden.draw_pile, fields.Cards("draw_pile"));
  std::ranges::reverse(hidden.draw_pile);
  ASSIGN_OR_RETURN(board.discards, fields.Cards("discards"));
  if (board.discards.empty()) return BadInput("discards: there is no top card");
  int cards = hidden.draw_pile.size() + board.discards.size();
  for (Seat seat = 0; seat < seats; ++seat) {
    if (hands[seat].empty()) return BadInput("hands: seat ", seat, " has none");
    hidden.hands[seat] = Hand(hands[seat]);
    cards += hands[seat].size();
  }
  if (cards > kDeckSize) {
    return BadInput("the case has ", cards, " cards, and a deck ", kDeckSize);
  }
  ASSIGN_OR_RETURN(board.colour, ReadColour(fields, board.top()));
  ASSIGN_OR_RETURN(board.turn, fields.Number("turn", 0, seats - 1, 0));
  ASSIGN_OR_RETURN(board.direction, fields.Number("direction", -1, 1, 1));
  if (board.direction == 0) return BadInput("direction: it is 1 or -1");
  return Round(board, hidden);
}

absl::Status PlayMove(absl::string_view move, Round& round, World world) {
  move = absl::StripAsciiWhitespace(move);
  const absl::string_view number = move.substr(0, move.find_first_of(" \t"));
  Seat seat = 0;
  if (!absl::SimpleAtoi(number, &seat)) {
    return BadInput("a move begins with its seat, as in '0 play R5'");
  }
  if (round.over()) return BadInput("the round is over, so no seat is asked");
  if (seat < 0 || seat >= kMaxSeats || !round.asked().contains(seat)) {
    return BadInput("seat ", seat, " is not asked; seat ",
                    round.asked().first(), " is");
  }
  round.Answer(seat, ParseAction(move.substr(number.size())), world);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CaseResult> Judge(absl::string_view line) {
  ASSIGN_OR_RETURN(const CaseFields fields, CaseFields::Parse(line));
  ASSIGN_OR_RETURN(const Options options, fields.Rules());
  ASSIGN_OR_RETURN(const Json expect, fields.Expectations());
  ASSIGN_OR_RETURN(const auto moves, fields.Texts("moves"));
  ASSIGN_OR_RETURN(auto reshuffles, ReadPiles(fields, "reshuffles"));
  GivenShuffles chance(std::move(reshuffles));
  NoObserver observer;
  const World world = {chance, observer};
  ASSIGN_OR_RETURN(Round round, fields.Has("deck")
                                    ? StartFromDeck(fields, options, world)
                                    : StartFromHands(fields, options));
  for (size_t i = 0; i < moves.size() && chance.status().ok(); ++i) {
    const absl::Status played = PlayMove(moves[i], round, world);
    if (!played.ok()) {
      return At(absl::StrCat("move ", i + 1, ", ", Quoted(moves[i])), played);
    }
  }
  RETURN_IF_ERROR(chance.status());

  const Json state = ToJson(round);
  CaseResult judgement;
  ASSIGN_OR_RETURN(judgement.name, fields.Text("name"));
  judgement.state = Dump(state);
  for (const auto& [key, expected] : expect.items()) {
    const Json actual = state.value(key, Json());
    if (actual == expected) continue;
    judgement.differences.push_back(absl::StrCat(
        key, " is ", Dump(actual), ", but the case expects ", Dump(expected)));
  }
  return judgement;
}

}  // namespace unoref
