#include "referee/check/answer_diff.h"

#include "absl/strings/str_cat.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "replay/transcript/question.h"

namespace unoref {
namespace {

class DiffWriter final : public Transcript {
 public:
  DiffWriter(std::unique_ptr<StandaloneAgent> agent, std::string name,
             Seat seat, std::optional<int64_t> event, bool json,
             std::ostream& out)
      : agent_(std::move(agent)),
        name_(std::move(name)),
        place_{.seat = seat},
        event_(event),
        json_(json),
        out_(out) {}

  void OnInput(const Table& table, const Input& input) override {
    const auto& [seat, recorded] = input.move;
    if (seat != place_.seat || table.match().forfeited().contains(seat) ||
        recorded.kind == Action::Kind::kForfeit || !status_.ok()) {
      return;
    }
    if (event_ && *event_ != table.event_count()) return;
    place_.table = &table;
    status_ = agent_->AskAt({&place_});
    if (place_.reply.action.kind == Action::Kind::kForfeit) {
      status_.Update(absl::InvalidArgumentError(
          "agent " + name_ + " has stopped answering, and is retired"));
    }
    if (!status_.ok()) return;
    ++decisions_;
    const bool differs = place_.reply.action != recorded;
    different_ += differs ? 1 : 0;
    if (differs || (event_ && !json_)) Show(table, recorded);
  }

  void OnRoundEnd(const Table& table) override {
    place_.table = &table;
    if (status_.ok() && !event_) agent_->TellEnding(place_);
  }

  void Finish(const Table& table) override {
    if (event_ && decisions_ == 0) {
      status_.Update(BadInput("--event: seat ", place_.seat,
                              " has no decision after event ", *event_));
    }
    if (!status_.ok()) return;
    if (json_) {
      out_ << Dump({{"match", table.fixture().match},
                    {"seat", place_.seat},
                    {"agent", name_},
                    {"decisions", decisions_},
                    {"differences", differences_}})
           << "\n";
    } else if (event_) {
      out_ << name_
           << (different_ == 0 ? " answers as recorded.\n"
                               : " answers differently.\n");
    } else {
      out_ << name_ << " answers "
           << (different_ == 0
                   ? "as recorded in all "
                   : "differently in " + WithCommas(different_) + " of ")
           << Count(decisions_, "decision") << ".\n";
    }
  }

  absl::Status status() const override { return status_; }

 private:
  void Show(const Table& table, const Action& recorded) {
    const Match& match = table.match();
    const Reply& reply = place_.reply;
    const Fault fault =
        FindFault(match.round().view(place_.seat), reply.action);
    if (json_) {
      Json entry = {{"decision", decisions_}, {"event", table.event_count()}};
      entry.update(QuestionJson(match, place_.seat));
      entry["recorded"] = ToText(recorded);
      entry["answer"] = ToText(reply.action);
      entry.update(FaultJson(fault));
      if (!reply.note.empty()) entry["note"] = reply.note;
      differences_.push_back(std::move(entry));
      return;
    }
    auto rows = QuestionRows(match, place_.seat);
    rows.push_back({"Recorded", ToText(recorded)});
    rows.push_back({"Answered", ToText(reply.action)});
    if (fault != Fault::kNone) rows.push_back({"Fault", ToText(fault)});
    if (!reply.note.empty()) rows.push_back({"Note", Printable(reply.note)});
    out_ << (event_ ? absl::StrCat("After event ", *event_)
                    : absl::StrCat("Decision ", decisions_))
         << ", in round " << match.round().number() << "\n"
         << FormatLabelled(rows) << '\n'
         << std::flush;
  }

  std::unique_ptr<StandaloneAgent> agent_;
  const std::string name_;
  StandaloneAgent::Place place_;
  const std::optional<int64_t> event_;
  const bool json_;
  std::ostream& out_;
  absl::Status status_;
  int64_t decisions_ = 0;
  int64_t different_ = 0;
  Json differences_ = Json::array();
};

}  // namespace

std::unique_ptr<Transcript> AnswerDiff(std::unique_ptr<StandaloneAgent> agent,
                                       const std::string& name, Seat seat,
                                       std::optional<int64_t> event, bool json,
                                       std::ostream& out) {
  return std::make_unique<DiffWriter>(std::move(agent), name, seat, event, json,
                                      out);
}

}  // namespace unoref
