#include "referee/check/answer_diff.h"

#include "referee/game/rules/notation.h"
#include "referee/platform/text/display.h"
#include "replay/transcript/question.h"

namespace unoref {
namespace {

class DiffWriter final : public Transcript {
 public:
  DiffWriter(std::unique_ptr<StandaloneAgent> agent, std::string name,
             Seat seat, bool json, std::ostream& out)
      : agent_(std::move(agent)),
        name_(std::move(name)),
        place_{.seat = seat},
        json_(json),
        out_(out) {}

  void OnInput(const Table& table, const Input& input) override {
    const auto& [seat, recorded] = input.move;
    if (seat != place_.seat || table.match().forfeited().contains(seat) ||
        recorded.kind == Action::Kind::kForfeit || !status_.ok()) {
      return;
    }
    place_.table = &table;
    status_ = agent_->AskAt({&place_});
    if (place_.reply.action.kind == Action::Kind::kForfeit) {
      status_.Update(absl::InvalidArgumentError(
          "agent " + name_ + " has stopped answering, and is retired"));
    }
    if (!status_.ok()) return;
    ++decisions_;
    if (place_.reply.action != recorded) Differ(table, recorded);
  }

  void OnRoundEnd(const Table& table) override {
    place_.table = &table;
    if (status_.ok()) agent_->TellEnding(place_);
  }

  void Finish(const Table& table) override {
    if (!status_.ok()) return;
    if (json_) {
      out_ << Dump({{"match", table.fixture().match},
                    {"seat", place_.seat},
                    {"agent", name_},
                    {"decisions", decisions_},
                    {"differences", differences_}})
           << "\n";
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
  void Differ(const Table& table, const Action& recorded) {
    ++different_;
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
    out_ << "Decision " << decisions_ << ", in round " << match.round().number()
         << "\n"
         << FormatLabelled(rows) << '\n'
         << std::flush;
  }

  std::unique_ptr<StandaloneAgent> agent_;
  const std::string name_;
  StandaloneAgent::Place place_;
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
                                       bool json, std::ostream& out) {
  return std::make_unique<DiffWriter>(std::move(agent), name, seat, json, out);
}

}  // namespace unoref
