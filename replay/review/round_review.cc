#include "replay/review/round_review.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "referee/game/bots/evaluator.h"
#include "referee/game/rules/notation.h"

namespace unoref {

namespace {

constexpr int kSamplesOfAMoment = 96;
constexpr int kSamplesOfADraw = 64;
constexpr int kSamplesOfAWindow = 16;
constexpr int kMostAnswers = 24;
// The rounds of real bots are far shorter.
constexpr size_t kMostMoments = 2000;
// How far a chance is from that in `expert`'s real play, as a root mean square:
// with every hand seen, and with one. `./dev bench --only review` measures
// them.
constexpr double kErrorWithAllHands = 0.05;
constexpr double kErrorWithOneHand = 0.02;

Json Share(double share) { return std::round(share * 1e4) / 1e4 + 0.0; }

// With the pile shuffled, since a window may end in a draw.
PerSeat<double> ChancesIn(const Round& round, Dice& dice) {
  if (round.board().prompt != Prompt::kWindow) return Evaluate(round).wins;
  Hidden hidden = round.hidden();
  hidden.draw_pile = Hand(hidden.draw_pile).sorted();
  dice.Shuffle(0, 0, absl::MakeSpan(hidden.draw_pile));
  Round closed(round.board(), hidden);
  NoObserver observer;
  CloseWindows(closed, {dice, observer});
  return Evaluate(closed).wins;
}

PerSeat<Estimate> ChancesWithAllHands(const Round& round) {
  const int samples =
      round.board().prompt == Prompt::kWindow ? kSamplesOfAWindow : 1;
  PerSeat<Estimate> chances = {};
  Dice dice(0);
  for (int i = 0; i < samples; ++i) {
    const PerSeat<double> wins = ChancesIn(round, dice);
    for (const Seat seat : AllSeats(round.board().seats))
      chances[seat].mean += wins[seat] / samples;
  }
  // The error is greatest for an even chance, and there is none at the end.
  for (const Seat seat :
       round.over() ? SeatSet{} : AllSeats(round.board().seats)) {
    auto& [mean, error] = chances[seat];
    error =
        kErrorWithAllHands * std::sqrt(std::max(4 * mean * (1 - mean), 0.0));
  }
  return chances;
}

Estimate WithOneHand(const Mean& samples) {
  const auto [mean, error] = samples.estimate();
  return {mean, std::hypot(error, kErrorWithOneHand)};
}

PerSeat<Estimate> ChancesSeenFrom(const Position& position) {
  const SeatSet seats = AllSeats(position.view().board.seats);
  PerSeat<Mean> samples;
  Dice dice(0);
  for (int i = 0; i < kSamplesOfAMoment; ++i) {
    const Round round = position.Sample(i);
    const PerSeat<double> wins = ChancesIn(round, dice);
    for (const Seat seat : seats) samples[seat].Add(wins[seat]);
  }
  PerSeat<Estimate> chances = {};
  for (const Seat seat : seats) chances[seat] = WithOneHand(samples[seat]);
  return chances;
}

// What the cards that the seat has just been given did for its chance. Like a
// decision, it is judged by what the seat knew, whoever is looking.
Estimate LuckSeenFrom(const Position& position, Draws draws) {
  const Seat seat = position.view().seat;
  draws.KeepOnly(seat);
  Mean luck;
  Dice dice(0);
  for (int i = 0; i < kSamplesOfADraw; ++i) {
    const Round round = position.Sample(i);
    const Round otherwise = draws.Alternative(round, i, kSamplesOfADraw, dice);
    const double chance = ChancesIn(round, dice)[seat];
    luck.Add(chance - ChancesIn(otherwise, dice)[seat]);
  }
  return WithOneHand(luck);
}

double MeanChance(const AnswerValue& value) { return value.chance.mean; }

Json AnswersJson(std::vector<AnswerValue> values) {
  std::ranges::stable_sort(values, std::greater(), MeanChance);
  Json list = Json::array();
  for (const auto& [answer, chance, gain] : values) {
    list.push_back(
        {{"answer", ToText(answer)},
         {"chance", Share(chance.mean)},
         {"error", Share(std::hypot(chance.error, kErrorWithOneHand))},
         {"gain", Share(gain.mean)},
         {"gain_error", Share(gain.error)}});
  }
  return list;
}

}  // namespace

RoundReview::RoundReview(Viewpoint viewpoint, int first_round, int last_round,
                         OnRound on_round)
    : viewpoint_(viewpoint),
      first_round_(first_round),
      last_round_(last_round),
      on_round_(std::move(on_round)) {}

bool RoundReview::Wanted(const Table& table) const {
  const int round = table.match().round().number();
  return first_round_ <= round && round <= last_round_ &&
         moments_.size() < kMostMoments &&
         viewpoint_.seat() < table.match().seats();
}

void RoundReview::OnEvent(const Table& table, const Event& event) {
  // The earlier rounds show how each seat plays.
  if (table.match().round().number() > last_round_) return;
  if (table.event_count() == 1) {
    for (const Seat seat : AllSeats(table.match().seats())) {
      if (viewpoint_.Sees(seat)) followers_.emplace_back(seat);
    }
  }
  for (SeatFollower& follower : followers_) follower.OnEvent(table, event);
  draws_.Hear(event);
}

void RoundReview::OnInput(const Table& table, const Input& input) {
  const bool first = counter_.OnInput(table, input);
  if (first && Wanted(table)) AddMoment(table);
  if (!Wanted(table)) return;
  for (const SeatFollower& follower : followers_) {
    if (follower.Chose(table, input))
      AddDecision(table, follower, &input.move.action);
  }
}

void RoundReview::OnRoundEnd(const Table& table) {
  counter_.Add();
  if (Wanted(table)) AddMoment(table);
  EndRound(table);
}

void RoundReview::Finish(const Table& table) {
  if (table.match().over()) return;
  counter_.Add();
  if (Wanted(table)) {
    AddMoment(table);
    for (const SeatFollower& follower : followers_) {
      if (table.match().asked().contains(follower.seat()))
        AddDecision(table, follower, nullptr);
    }
  }
  EndRound(table);
}

void RoundReview::AddMoment(const Table& table) {
  const Round& round = table.match().round();
  std::optional<Position> position;
  if (viewpoint_.seat() && !round.over()) position = followers_[0].Now(table);
  Json moment = {{"moment", counter_.last()},
                 {"chances", Json::array()},
                 {"errors", Json::array()},
                 {"luck", Json::array()},
                 {"decisions", Json::array()}};
  const PerSeat<Estimate> chances =
      position ? ChancesSeenFrom(*position) : ChancesWithAllHands(round);
  for (const Seat seat : AllSeats(round.board().seats)) {
    moment["chances"].push_back(Share(chances[seat].mean));
    moment["errors"].push_back(Share(chances[seat].error));
  }
  for (const SeatFollower& follower : followers_) {
    if (round.over() || !draws_.seats().contains(follower.seat())) continue;
    const Estimate luck = LuckSeenFrom(follower.Now(table), draws_);
    moment["luck"].push_back({{"seat", follower.seat()},
                              {"change", Share(luck.mean)},
                              {"error", Share(luck.error)}});
  }
  draws_.Clear();
  moments_.push_back(std::move(moment));
}

void RoundReview::AddDecision(const Table& table, const SeatFollower& follower,
                              const Action* played) {
  const Position position = follower.Now(table);
  std::vector<Action> answers = RankAnswers(position);
  Json& decisions = moments_.back()["decisions"];
  Json decision = {{"seat", follower.seat()}, {"legal", answers.size()}};
  if (played != nullptr) {
    const Judgement judgement = Judge(position, answers, *played);
    decision.update({{"played", ToText(*played)},
                     {"better", ToText(judgement.better)},
                     {"cost", Share(judgement.cost.mean)},
                     {"error", Share(judgement.cost.error)},
                     {"mistake", nullptr}});
    judged_.push_back({static_cast<int>(moments_.size()) - 1,
                       static_cast<int>(decisions.size()), follower.seat(),
                       judgement});
    std::erase(answers, *played);
    answers.insert(answers.begin(), *played);
  }
  answers.resize(std::min<size_t>(answers.size(), kMostAnswers));
  std::vector<AnswerValue> values = MeasureAnswers(position, answers);
  if (played == nullptr) {
    // With nothing played, the gains are over the best.
    const auto best = std::ranges::max_element(values, {}, MeanChance);
    std::swap(answers[0], answers[best - values.begin()]);
    if (best != values.begin()) values = MeasureAnswers(position, answers);
  }
  decision["answers"] = AnswersJson(std::move(values));
  decisions.push_back(std::move(decision));
}

void RoundReview::EndRound(const Table& table) {
  if (moments_.empty()) return;
  for (const auto& [index, decision, seat, judgement] : judged_) {
    if (!judgement.IsMistake(std::ranges::count(judged_, seat, &Judged::seat)))
      continue;
    const MistakeName& name = NameOf(judgement.kind());
    moments_[index]["decisions"][decision]["mistake"] = {
        {"kind", std::string(name.key)}, {"text", std::string(name.text)}};
  }
  judged_.clear();
  const int round = table.match().round().number();
  const bool whole = moments_.back()["moment"] == counter_.last();
  on_round_(round,
            {{"round", round},
             {"seat", viewpoint_.seat() ? Json(*viewpoint_.seat()) : Json()},
             {"whole", whole},
             {"moments", std::exchange(moments_, Json::array())}});
}

}  // namespace unoref
