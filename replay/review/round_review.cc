#include "replay/review/round_review.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "referee/game/bots/evaluator.h"
#include "referee/game/rules/notation.h"

namespace unoref {

namespace {

constexpr int kSamplesOfAMoment = 96;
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

Json AnswersJson(std::vector<AnswerValue> values) {
  std::ranges::stable_sort(
      values, std::greater(),
      [](const AnswerValue& value) { return value.chance.mean; });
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
         moments_.size() < kMostMoments;
}

void RoundReview::OnEvent(const Table& table, const Event& event) {
  if (!Wanted(table)) return;
  if (event.kind == Event::Kind::kRoundBegan) {
    followers_.clear();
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
  const SeatSet seats = AllSeats(round.board().seats);
  std::optional<Position> position;
  if (viewpoint_.seat() && !round.over()) {
    position = followers_[0].Now(table);
    draws_.KeepOnly(*viewpoint_.seat());
  }
  const SeatSet drawers = round.over() ? SeatSet{} : draws_.seats();
  const bool varies =
      position || !drawers.empty() || round.board().prompt == Prompt::kWindow;
  PerSeat<Mean> chances;
  PerSeat<Mean> luck;
  Dice dice(counter_.last());
  for (int i = 0; i < (varies ? kSamplesOfAMoment : 1); ++i) {
    const auto [imagined, weight] =
        position ? position->Sample(i) : Imagined{round};
    const PerSeat<double> wins = ChancesIn(imagined, dice);
    for (const Seat seat : seats) chances[seat].Add(wins[seat], weight);
    if (drawers.empty()) continue;
    const PerSeat<double> otherwise = ChancesIn(
        draws_.Alternative(imagined, i, kSamplesOfAMoment, dice), dice);
    for (const Seat seat : drawers)
      luck[seat].Add(wins[seat] - otherwise[seat], weight);
  }
  draws_.Clear();

  Json moment = {{"moment", counter_.last()},
                 {"chances", Json::array()},
                 {"errors", Json::array()},
                 {"luck", Json::array()},
                 {"decisions", Json::array()}};
  const double error = round.over() ? 0
                       : position   ? kErrorWithOneHand
                                    : kErrorWithAllHands;
  for (const Seat seat : seats) {
    const Estimate chance = chances[seat].estimate();
    moment["chances"].push_back(Share(chance.mean));
    moment["errors"].push_back(Share(std::hypot(chance.error, error)));
  }
  for (const Seat seat : drawers) {
    moment["luck"].push_back(
        {{"seat", seat}, {"change", Share(luck[seat].estimate().mean)}});
  }
  moments_.push_back(std::move(moment));
}

void RoundReview::AddDecision(const Table& table, const SeatFollower& follower,
                              const Action* played) {
  const Position position = follower.Now(table);
  std::vector<Action> answers = RankAnswers(position);
  Json& decisions = moments_.back()["decisions"];
  Json decision = {{"seat", follower.seat()}};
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
  decision["answers"] = AnswersJson(MeasureAnswers(position, answers));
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
