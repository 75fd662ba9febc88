#include "replay/review/round_review.h"

#include <algorithm>
#include <utility>

#include "referee/game/rules/notation.h"
#include "replay/review/chances.h"
#include "replay/review/figures.h"

namespace unoref {

namespace {

constexpr int kMostAnswers = 24;
// The rounds of real bots are far shorter.
constexpr size_t kMostMoments = 2000;

double MeanChance(const AnswerValue& value) { return value.chance.mean; }

Json AnswersJson(std::vector<AnswerValue> values) {
  std::ranges::stable_sort(values, std::greater(), MeanChance);
  Json list = Json::array();
  for (const auto& [answer, chance, gain] : values) {
    list.push_back({{"answer", ToText(answer)},
                    {"chance", ToFourPlaces(chance.mean)},
                    {"error", ToFourPlaces(chance.error)},
                    {"gain", ToFourPlaces(gain.mean)},
                    {"gain_error", ToFourPlaces(gain.error)}});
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
    moment["chances"].push_back(ToFourPlaces(chances[seat].mean));
    moment["errors"].push_back(ToFourPlaces(chances[seat].error));
  }
  for (const SeatFollower& follower : followers_) {
    if (round.over() || !draws_.seats().contains(follower.seat())) continue;
    const Estimate luck = LuckSeenFrom(follower.Now(table), draws_);
    moment["luck"].push_back({{"seat", follower.seat()},
                              {"change", ToFourPlaces(luck.mean)},
                              {"error", ToFourPlaces(luck.error)}});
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
                     {"cost", ToFourPlaces(judgement.cost.mean)},
                     {"error", ToFourPlaces(judgement.cost.error)},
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
