#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"
#include "replay/transcript/narration.h"
#include "replay/transcript/transcript.h"

namespace unoref {
namespace {

using enum Event::Kind;

class TextWriter final : public Transcript {
 public:
  TextWriter(const Plan& plan, Viewpoint viewpoint, bool paint,
             std::ostream& out)
      : plan_(plan), viewpoint_(viewpoint), paint_(paint), out_(out) {}

  void OnInput(const Table& table, const Input& input) override {
    const Seat seat = input.move.seat;
    if (!viewpoint_.Sees(seat)) return;
    answers_[seat] = {input.move.action, table.match().round().board().prompt,
                      std::chrono::microseconds(input.think_micros)};
    if (!input.note.empty()) {
      Say(table, seat, Styled("2", "note: " + Printable(input.note)));
    }
  }

  void OnEvent(const Table& table, const Event& event) override {
    const Round& round = table.match().round();
    if (event.kind == kRanked) return;
    if (event.kind == kRoundBegan) {
      if (name_width_ == 0) Introduce(table);
      out_ << "\n"
           << Styled("1", absl::StrCat("Round ", round.number())) << "\n";
    }
    const Event seen = viewpoint_.Of(event);
    std::string text = Narrate(table, seen, paint_);
    if (event.kind == kFaulted && viewpoint_.Sees(event.seat)) {
      text = Styled("1;31", text) + Circumstances(answers_[event.seat]);
    }
    const bool moves_cards =
        event.kind == kPlayed || event.kind == kCut || event.kind == kDrew;
    if (moves_cards) {
      constexpr size_t kHandColumn = 30;
      const size_t width = std::min(Narrate(seen).size(), kHandColumn);
      absl::StrAppend(&text, std::string(kHandColumn - width, ' '), "  [",
                      ShowHand(round, event.seat), "]");
    }
    Say(table, event.has_seat() ? event.seat : kNoSeat, text);
  }

  void OnRoundEnd(const Table& table) override {
    const Match& match = table.match();
    if (match.over()) return;
    std::vector<std::string> scores;
    for (const Seat seat : AllSeats(match.seats())) {
      scores.push_back(absl::StrCat(Name(table, seat), " ", match.score(seat)));
    }
    out_ << "  Scores: " << absl::StrJoin(scores, ", ") << "\n";
  }

  void Finish(const Table& table) override {
    const Match& match = table.match();
    if (!match.over()) {
      out_ << "\nThe match is unfinished.\n";
      return;
    }
    std::vector<std::vector<std::string>> rows;
    for (int rank = 1; rank <= match.seats(); ++rank) {
      for (const Seat seat : AllSeats(match.seats())) {
        if (match.Rank(seat) != rank) continue;
        rows.push_back({absl::StrCat("  ", rank, "."), Name(table, seat),
                        Count(match.score(seat), "point"),
                        match.forfeited().contains(seat) ? "forfeited" : ""});
      }
    }
    out_ << "\n" << Styled("1", "Result") << "\n" << FormatTable("rlrl", rows);
  }

 private:
  struct Answer {
    Action action;
    Prompt prompt = Prompt::kOver;
    std::chrono::microseconds think{0};
  };

  static std::string Circumstances(const Answer& answer) {
    std::string text = absl::StrCat(" (prompt: ", ToText(answer.prompt));
    if (answer.action.kind != Action::Kind::kTimeout &&
        answer.action.kind != Action::Kind::kUnreadable) {
      absl::StrAppend(&text, ", answer: ", ToText(answer.action));
    }
    return absl::StrCat(text, ", think time: ", FormatDuration(answer.think),
                        ")");
  }

  const std::string& Name(const Table& table, Seat seat) const {
    return plan_.name(table.fixture().agents[seat]);
  }

  std::string Styled(absl::string_view code, const std::string& text) const {
    return paint_ ? absl::StrCat("\x1b[", code, "m", text, "\x1b[0m") : text;
  }

  std::string ShowHand(const Round& round, Seat seat) const {
    const Hand& hand = round.hidden().hands[seat];
    return viewpoint_.Sees(seat) ? ShowCards(hand.sorted(), paint_)
                                 : Count(hand.size(), "card");
  }

  void Introduce(const Table& table) {
    out_ << Styled("1", absl::StrCat("Match ", table.fixture().match))
         << ", rules " << DescribeOptions(plan_.setup.options) << "\n";
    for (const Seat seat : AllSeats(table.match().seats())) {
      name_width_ =
          std::max({name_width_, DisplayWidth(Name(table, seat)), size_t{1}});
      out_ << "  seat " << seat << "  " << Name(table, seat)
           << (viewpoint_.seat() == seat ? "  (as this seat saw it)\n" : "\n");
    }
  }

  void Say(const Table& table, Seat seat, const std::string& text) {
    const std::string name = seat == kNoSeat ? "" : Name(table, seat);
    out_ << "  " << name
         << std::string(name_width_ - DisplayWidth(name) + 2, ' ') << text
         << "\n";
  }

  const Plan& plan_;
  Viewpoint viewpoint_;
  bool paint_;
  std::ostream& out_;
  size_t name_width_ = 0;  // Until the introduction.
  PerSeat<Answer> answers_;
};

}  // namespace

std::unique_ptr<Transcript> TextTranscript(const Plan& plan,
                                           Viewpoint viewpoint, bool paint,
                                           std::ostream& out) {
  return std::make_unique<TextWriter>(plan, viewpoint, paint, out);
}

}  // namespace unoref
