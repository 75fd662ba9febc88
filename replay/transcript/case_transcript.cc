#include "absl/strings/str_cat.h"
#include "referee/game/rules/notation.h"
#include "replay/transcript/json.h"
#include "replay/transcript/transcript.h"

namespace unoref {
namespace {

class CaseWriter final : public Transcript {
 public:
  explicit CaseWriter(std::ostream& out) : out_(out) {}

  void OnInput(const Table& /*table*/, const Input& input) override {
    const auto& [seat, action] = input.move;
    // Nobody forfeits in a case: the referee's moves follow as the seat's own.
    if (action.kind == Action::Kind::kForfeit) return;
    moves_.push_back(absl::StrCat(seat, " ", ToText(action)));
  }

  void OnEvent(const Table& /*table*/, const Event& event) override {
    in_round_ = true;
    if (event.kind == Event::Kind::kReshuffled) {
      reshuffles_.push_back(ToText(event.cards));
    }
  }

  void OnRoundEnd(const Table& table) override {
    const Match& match = table.match();
    const int round = match.round().number();
    Pile deck = kDeck;
    Shuffler(table.setup().keys, table.fixture().deal)
        .Shuffle(round, 0, absl::MakeSpan(deck));
    out_ << Dump({{"name", absl::StrCat("match ", table.fixture().match,
                                        ", round ", round)},
                  {"rules", ToJson(table.setup().options)},
                  {"seats", match.seats()},
                  {"dealer", match.dealer()},
                  {"deck", ToText(deck)},
                  {"reshuffles", reshuffles_},
                  {"moves", moves_},
                  {"expect", ToJson(match.round())}})
         << "\n";
    in_round_ = false;
    moves_.clear();
    reshuffles_.clear();
  }

  void Finish(const Table& table) override {
    if (in_round_ && !table.match().over()) OnRoundEnd(table);
  }

 private:
  std::ostream& out_;
  bool in_round_ = false;
  std::vector<std::string> moves_;
  std::vector<std::string> reshuffles_;
};

}  // namespace

std::unique_ptr<Transcript> CaseTranscript(std::ostream& out) {
  return std::make_unique<CaseWriter>(out);
}

}  // namespace unoref
