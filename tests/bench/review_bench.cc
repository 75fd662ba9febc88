// Measures the review's estimates against real play, and prints them as JSON.
//
//   review_bench calibration|errors ROUNDS SEATS PRESET BOT
//
// Every seat is BOT, and whole matches are played until there have been ROUNDS.

#include <cmath>
#include <iostream>
#include <string>
#include <vector>

#include "referee/game/bots/bots.h"
#include "replay/review/chances.h"
#include "replay/review/seat_follower.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

constexpr int kPlayouts = 1000;

struct Contest {
  int rounds;
  int seats;
  Options options;
  BuiltinBot bot;
};

class FirstSeat final : public TableObserver {
 public:
  void OnEvent(const Table& table, const Event& event) override {
    follower.OnEvent(table, event);
  }

  SeatFollower follower{0};
};

// Calls `visit(table, follower)` before each answer, and `end(table)` after
// each round.
void Play(const Contest& contest, auto visit, auto end) {
  const Setup setup(contest.options, 10,
                    DeriveKeys(SecretFromSeed("review"), ""));
  for (int match = 1, rounds = 0; rounds < contest.rounds; ++match) {
    Fixture fixture = {match, match, {}};
    for (const Seat seat : AllSeats(contest.seats))
      fixture.agents.push_back(static_cast<int16_t>(seat));
    FirstSeat first;
    Table table(setup, fixture, &first);
    while (!table.match().over()) {
      if (table.match().needs_deal()) table.Deal();
      visit(table, first.follower);
      const Seat seat = table.match().asked().first();
      table.Apply({{seat, contest.bot(table.match().round().view(seat),
                                      table.seed(seat))}});
      if (table.match().round().over()) end(table);
    }
    rounds += table.match().round().number();
  }
}

// Of the positions given 5% to 15%, 25% to 35% and so on: their mean chance,
// the share of them that were won, and how many there were.
class Bands {
 public:
  void Add(double chance) { round_.push_back(chance); }

  void End(bool won) {
    for (const double chance : std::exchange(round_, {})) {
      const auto tenths = std::lround(10 * chance);
      if (tenths % 2 == 0) continue;
      given_[tenths / 2].Add(chance);
      won_[tenths / 2].Add(won ? 1 : 0);
      ++counts_[tenths / 2];
    }
  }

  Json ToJson() const {
    Json bands;
    for (int i = 0; i < 5; ++i) {
      bands.push_back({{"given", given_[i].estimate().mean},
                       {"won", won_[i].estimate().mean},
                       {"count", counts_[i]}});
    }
    return bands;
  }

 private:
  std::vector<double> round_;
  std::array<Mean, 5> given_;
  std::array<Mean, 5> won_;
  std::array<int, 5> counts_ = {};
};

Json Calibration(const Contest& contest) {
  Bands all_hands;
  Bands one_hand;
  Rng rng(1);
  Play(
      contest,
      [&](const Table& table, const SeatFollower& follower) {
        const Round& round = table.match().round();
        if (rng.Below(12) > 0) return;
        all_hands.Add(ChancesWithAllHands(round)[0].mean);
        one_hand.Add(ChancesSeenFrom(follower.Now(table))[0].mean);
      },
      [&](const Table& table) {
        for (Bands* bands : {&all_hands, &one_hand})
          bands->End(table.match().round().winner() == 0);
      });
  return {{"all_hands", all_hands.ToJson()}, {"one_hand", one_hand.ToJson()}};
}

// Whether seat 0 wins, after `first` if that is given, with the pile shuffled.
double PlayOut(const Round& start, const Action* first, int seed) {
  Dice dice(seed);
  Hidden hidden = start.hidden();
  dice.Shuffle(0, 0, absl::MakeSpan(hidden.draw_pile));
  Round round(start.board(), hidden);
  NoObserver observer;
  if (first != nullptr) round.Answer(0, *first, {dice, observer});
  while (!round.over()) {
    const Seat seat = round.asked().first();
    round.Answer(seat, Expert(round.view(seat), 0), {dice, observer});
  }
  return round.winner() == 0 ? 1 : 0;
}

// Root mean squares, less the playouts' own noise.
Json Errors(const Contest& contest) {
  Mean all_hands;
  Mean one_hand;
  Mean gain;
  const auto add = [](Mean& squares, double given, const Mean& played) {
    squares.Add(std::pow(given - played.estimate().mean, 2) -
                std::pow(played.estimate().error, 2));
  };
  Rng rng(1);
  const auto visit = [&](const Table& table, const SeatFollower& follower) {
    const Round& round = table.match().round();
    if (round.asked() != SeatSet{0} ||
        round.board().prompt == Prompt::kWindow || rng.Below(10) > 0)
      return;
    const Position position = follower.Now(table);
    const std::vector<Action> ranked = RankAnswers(position);
    if (ranked.size() < 2) return;
    const std::array answers = {ranked[0],
                                ranked[1 + rng.Below(ranked.size() - 1)]};
    const std::vector<AnswerValue> values = MeasureAnswers(position, answers);
    std::array<Mean, 3> played;
    for (int i = 0; i < kPlayouts; ++i) {
      const Round sample = position.Sample(i);
      const double first = PlayOut(sample, answers.data(), i);
      played[0].Add(PlayOut(round, nullptr, i));
      played[1].Add(first);
      played[2].Add(PlayOut(sample, &answers[1], i) - first);
    }
    add(all_hands, ChancesWithAllHands(round)[0].mean, played[0]);
    add(one_hand, values[0].chance.mean, played[1]);
    add(gain, values[1].gain.mean, played[2]);
  };
  Play(contest, visit, [](const Table& /*table*/) {});
  const auto root = [](const Mean& squares) {
    return std::sqrt(std::max(squares.estimate().mean, 0.0));
  };
  return {{"all_hands", root(all_hands)},
          {"one_hand", root(one_hand)},
          {"gain", root(gain)}};
}

}  // namespace
}  // namespace unoref

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  const unoref::Contest contest = {std::stoi(argv[2]), std::stoi(argv[3]),
                                   unoref::Preset(argv[4]).value(),
                                   unoref::FindBot(argv[5]).value()};
  std::cout << (std::string(argv[1]) == "errors" ? Errors(contest)
                                                 : Calibration(contest))
            << "\n";
}
