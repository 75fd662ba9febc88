#include <utility>

#include "referee/game/rules/notation.h"
#include "replay/transcript/json.h"
#include "replay/transcript/question.h"
#include "replay/transcript/transcript.h"

namespace unoref {
namespace {

using enum Event::Kind;

// Writes a step at a time, so that a long match takes no more memory.
class JsonWriter final : public Transcript {
 public:
  JsonWriter(const Plan& plan, Viewpoint viewpoint, std::ostream& out)
      : plan_(plan), viewpoint_(viewpoint), out_(out) {}

  void OnInput(const Table& table, const Input& input) override {
    const Seat seat = input.move.seat;
    if (!viewpoint_.Sees(seat)) return;
    const View view = table.match().round().view(seat);
    Json step = {{"kind", "decision"},
                 {"seat", seat},
                 {"prompt", ToText(view.board.prompt)},
                 {"hand", ToText(view.hand.sorted())}};
    step.update(AnswerJson(table.match(), input));

    think_micros_[seat] = input.think_micros;
    Write(step);
  }

  void OnEvent(const Table& table, const Event& event) override {
    if (*separator_ == '\0') Introduce(table);
    const Event seen = viewpoint_.Of(event);
    Json step = {{"kind", ToText(seen.kind)}, {"event", table.event_count()}};
    if (seen.has_seat()) step["seat"] = seen.seat;
    if (!seen.cards.empty()) step["cards"] = ToText(seen.cards);
    if (seen.colour != Colour::kNone) step["colour"] = ToText(seen.colour);
    if (seen.kind == kDrew) step["reason"] = ToText(seen.reason);
    if (seen.fault != Fault::kNone) {
      step.update(FaultJson(seen.fault));
      step["think_ms"] = think_micros_[seen.seat] / 1e3;
    }
    if (seen.kind == kRoundBegan) {
      step["round"] = table.match().round().number();
    } else if (seen.kind == kScored || seen.kind == kRanked) {
      step[seen.kind == kScored ? "points" : "rank"] = seen.number;
    } else if (!event.cards.empty() || seen.kind == kDrew) {
      step["count"] = event.cards.size();
    }
    Write(step);
  }

  void Finish(const Table& table) override {
    const Match& match = table.match();
    Json end = {{"complete", match.over()}, {"rounds", match.round().number()}};
    for (const Seat seat : AllSeats(match.seats())) {
      end["scores"].push_back(match.score(seat));
      if (match.over()) end["ranks"].push_back(match.Rank(seat));
    }
    out_ << "]," << Dump(end).substr(1) << "\n";
  }

 private:
  void Introduce(const Table& table) {
    Json start = {{"match", table.fixture().match},
                  {"deal", table.fixture().deal},
                  {"rules", ToJson(plan_.setup.options)}};
    for (const int agent : table.fixture().agents) {
      start["agents"].push_back(plan_.name(agent));
    }
    if (const auto& seat = viewpoint_.seat()) start["seat"] = *seat;
    std::string text = Dump(start);
    text.pop_back();
    out_ << text << R"(,"steps":[)";
  }

  void Write(const Json& step) {
    out_ << std::exchange(separator_, ",") << Dump(step);
  }

  const Plan& plan_;
  Viewpoint viewpoint_;
  std::ostream& out_;
  const char* separator_ = "";
  PerSeat<uint32_t> think_micros_ = {};
};

}  // namespace

std::unique_ptr<Transcript> JsonTranscript(const Plan& plan,
                                           Viewpoint viewpoint,
                                           std::ostream& out) {
  return std::make_unique<JsonWriter>(plan, viewpoint, out);
}

}  // namespace unoref
