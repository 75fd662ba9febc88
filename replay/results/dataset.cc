#include "replay/results/dataset.h"

#include "referee/game/rules/notation.h"
#include "referee/platform/status.h"
#include "replay/audit/finished_matches.h"
#include "replay/transcript/question.h"

namespace unoref {
namespace {

class RoundEnds final : public TableObserver {
 public:
  void OnRoundEnd(const Table& table) override {
    const Round& round = table.match().round();
    // A forfeit may end the match in mid-round.
    const PerSeat<int> points = round.over() ? round.Points() : PerSeat<int>{};
    const auto* last = points.begin() + round.board().seats;
    ends.push_back({{"winner", round.over() ? round.winner() : kNoSeat},
                    {"points", std::vector(points.begin(), last)}});
  }

  std::vector<Json> ends;
};

class Lines final : public TableObserver {
 public:
  Lines(const Plan& plan, const std::set<int>& agents,
        const MatchResult& result, std::vector<Json> round_ends,
        std::ostream& out)
      : plan_(plan),
        agents_(agents),
        round_ends_(std::move(round_ends)),
        out_(out) {
    for (const SeatResult& seat : result.seats) {
      match_end_["scores"].push_back(seat.score);
      match_end_["ranks"].push_back(seat.rank);
    }
  }

  void OnInput(const Table& table, const Input& input) override {
    const auto& [seat, action] = input.move;
    const Match& match = table.match();
    const int agent = table.fixture().agents[seat];
    if (!agents_.contains(agent) || match.forfeited().contains(seat) ||
        action.kind == Action::Kind::kForfeit) {
      return;
    }
    Json line = {{"match", table.fixture().match},
                 {"agent", plan_.name(agent)}};
    Json question = QuestionJson(match, seat);
    for (const auto& [key, value] : question.items()) {
      line[key] = std::move(value);
    }
    line["answer"] = ToText(action);
    line["faulted"] =
        FindFault(match.round().view(seat), action) != Fault::kNone;
    line["round_end"] = round_ends_[match.round().number() - 1];
    line["match_end"] = match_end_;
    out_ << Dump(line) << '\n';
  }

 private:
  const Plan& plan_;
  const std::set<int>& agents_;
  std::vector<Json> round_ends_;
  Json match_end_;
  std::ostream& out_;
};

}  // namespace

absl::Status WriteDataset(const Folder& folder, const Plan& plan,
                          const std::set<int>& agents, std::ostream& out) {
  const auto write = [&](const MatchResult& result,
                         const MatchFrames& frames) -> absl::Status {
    const auto wanted = [&](int agent) { return agents.contains(agent); };
    if (std::ranges::none_of(result.fixture.agents, wanted)) {
      return absl::OkStatus();
    }
    RoundEnds rounds;
    RETURN_IF_ERROR(frames.Replay(&rounds).status());
    Lines lines(plan, agents, result, std::move(rounds.ends), out);
    RETURN_IF_ERROR(frames.Replay(&lines).status());
    return out ? absl::OkStatus()
               : absl::UnavailableError("cannot write the dataset");
  };
  return ForEachFinishedMatch(folder, plan, write);
}

}  // namespace unoref
