#include "referee/training/tells.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "referee/game/bots/sampler.h"
#include "referee/training/self_play.h"

namespace unoref {
namespace {

// Keeps what seat 0 sees, since the rules are known only after the deal.
class FirstSeatEvents final : public Observer {
 public:
  void OnEvent(const Event& event) override {
    events_.emplace_back(event, Pile(event.cards));
  }

  void PassTo(Knowledge& knowledge) {
    for (auto& [event, cards] : events_) {
      event.cards = cards;
      knowledge.Hear(SeenBy(0, event));
    }
    events_.clear();
  }

 private:
  std::vector<std::pair<Event, Pile>> events_;
};

class TellLearner {
 public:
  TellLearner() {
    for (Tell::Table& table : tables_) table.fill(Tell::kOne);
  }

  // The same for every style, since there is just one bot.
  const Tell::Tables& tables() const { return tables_; }

  void Compare(const Tell& tell, const Hand& real, const Hand& imagined) {
    for (const Card card : real.faces() | imagined.faces()) {
      const int index = tell.IndexOf(card);
      const int surplus = real.count(card) - imagined.count(card);
      // Each entry settles as its own evidence grows.
      evidence_[index] += std::abs(surplus);
      logs_[index] = std::clamp(
          logs_[index] + 2 * surplus / std::pow(30.0 + evidence_[index], 0.7),
          -5.5, 4.5);
      for (Tell::Table& table : tables_)
        table[index] = static_cast<int16_t>(
            std::lround(Tell::kOne * std::exp(logs_[index])));
    }
  }

 private:
  Tell::Tables tables_;
  std::vector<double> logs_ = std::vector<double>(tables_[0].size());
  std::vector<int> evidence_ = std::vector<int>(tables_[0].size());
};

}  // namespace

Tell::Table LearnTells(absl::FunctionRef<Action(const View&)> bot, int rounds) {
  TellLearner learner;
  Dice dice(4);
  for (int i = 0; i < rounds; ++i) {
    FirstSeatEvents events;
    Round round = DealAnyRound(dice, events);
    Knowledge knowledge(round.board().options, round.board().seats, 0,
                        &learner.tables());
    while (!round.over()) {
      const Seat seat = round.asked().first();
      round.Answer(seat, bot(round.view(seat)), {dice, events});
      events.PassTo(knowledge);
      const std::optional<Tell> tell = knowledge.TakeTell();
      if (!tell || seat == 0 || round.over()) continue;
      const Round sample =
          Sampler::Make(round.view(0), &knowledge, /*infer=*/true)
              ->Sample(dice);
      learner.Compare(*tell, round.hidden().hands[seat],
                      sample.hidden().hands[seat]);
    }
  }
  return learner.tables()[0];
}

}  // namespace unoref
