#include "replay/review/review.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "referee/platform/status.h"
#include "referee/platform/threads/ordered_jobs.h"
#include "replay/audit/finished_matches.h"
#include "replay/audit/match_replay.h"
#include "replay/review/seat_follower.h"
#include "replay/transcript/moment_counter.h"

namespace unoref {

namespace {

// Enough to keep a thread busy for some tens of milliseconds.
constexpr size_t kChoicesPerJob = 24;

struct Choice {
  Position position;
  Mistake place;  // With only `played` of its judgement.
};

std::vector<Mistake> JudgeAll(const std::vector<Choice>& choices) {
  std::vector<Mistake> judged;
  for (const auto& [position, place] : choices) {
    judged.emplace_back(place).judgement =
        Judge(position, RankAnswers(position), place.judgement.played);
  }
  return judged;
}

class Totals {
 public:
  void Add(const std::vector<Mistake>& judged) {
    for (const Mistake& one : judged) {
      if (std::pair(one.match, one.round) != round_) EndRound();
      round_ = {one.match, one.round};
      ++decisions_;
      ++round_decisions_;
      round_loss_ += one.judgement.cost.mean;
      noise_ += std::pow(one.judgement.cost.error, 2);
      for (const auto& [kind, cost] : one.judgement.parts)
        losses_[static_cast<int>(kind)] += cost;
      if (one.judgement.IsMistake(1)) suspects_.push_back(one);
    }
  }

  void Fill(Review& review) {
    EndRound();
    review.decisions = decisions_;
    if (decisions_ == 0) return;
    // With few rounds, their spread may show less than the estimates' own
    // noise.
    review.loss = rounds_.estimate();
    review.loss.error =
        std::max(review.loss.error, std::sqrt(noise_) / decisions_);
    std::ranges::stable_sort(suspects_, std::greater(), [](const Mistake& one) {
      return one.judgement.cost.mean;
    });
    for (const Mistake& one : suspects_)
      (one.judgement.IsMistake(decisions_) ? review.mistakes : review.doubts)
          .push_back(one);
    for (size_t i = 0; i < losses_.size(); ++i) {
      const auto kind = static_cast<MistakeKind>(i);
      const auto count = std::ranges::count(
          review.mistakes, kind,
          [](const Mistake& one) { return one.judgement.kind(); });
      if (losses_[i] != 0)
        review.kinds.push_back({kind, losses_[i] / decisions_, count});
    }
    std::ranges::stable_sort(review.kinds, std::greater(),
                             &Review::KindTotal::loss);
  }

 private:
  // A round's decisions are alike, so the interval takes each round as one
  // sample.
  void EndRound() {
    if (round_decisions_ > 0)
      rounds_.Add(round_loss_ / round_decisions_, round_decisions_);
    round_loss_ = round_decisions_ = 0;
  }

  int64_t decisions_ = 0;
  std::pair<int, int> round_;
  int round_decisions_ = 0;
  double round_loss_ = 0;
  double noise_ = 0;  // The sum of the squares of every error.
  Mean rounds_;
  std::array<double, kMistakeNames.size()> losses_ = {};
  std::vector<Mistake> suspects_;
};

// Hands an agent's choices to the threads, from one match after another.
class ChoiceFinder final : public TableObserver {
 public:
  ChoiceFinder(int agent, OrderedJobs<std::vector<Mistake>>& jobs)
      : agent_(agent), jobs_(jobs) {}

  void OnEvent(const Table& table, const Event& event) override {
    if (table.event_count() == 1) {
      const Seating& agents = table.fixture().agents;
      follower_ = SeatFollower(static_cast<Seat>(
          std::ranges::find(agents, agent_) - agents.begin()));
      counter_ = {};
    }
    follower_.OnEvent(table, event);
  }

  void OnInput(const Table& table, const Input& input) override {
    counter_.OnInput(table, input);
    if (!follower_.Chose(table, input)) return;
    choices_.push_back({follower_.Now(table),
                        {table.fixture().match,
                         table.match().round().number(),
                         table.event_count(),
                         counter_.last(),
                         follower_.seat(),
                         {.played = input.move.action}}});
    if (choices_.size() == kChoicesPerJob) Flush();
  }

  void OnRoundEnd(const Table& /*table*/) override { counter_.Add(); }

  void Flush() {
    jobs_.Add(
        [choices = std::exchange(choices_, {})] { return JudgeAll(choices); });
  }

 private:
  const int agent_;
  OrderedJobs<std::vector<Mistake>>& jobs_;
  SeatFollower follower_{0};
  MomentCounter counter_;
  std::vector<Choice> choices_;
};

}  // namespace

absl::StatusOr<Review> ReviewAgent(const Folder& folder, const Plan& plan,
                                   const ReviewRequest& request,
                                   absl::FunctionRef<bool(int matches)> go_on) {
  Review review = {.agent = request.agent};
  Totals totals;
  OrderedJobs<std::vector<Mistake>> jobs(
      request.threads,
      [&](const std::vector<Mistake>& judged) { totals.Add(judged); });
  ChoiceFinder finder(request.agent, jobs);
  const auto plays = [&](const Fixture& fixture) {
    return std::ranges::count(fixture.agents, request.agent) > 0;
  };
  if (request.match > 0) {
    ASSIGN_OR_RETURN(const auto table,
                     ReplayMatch(folder, plan, request.match));
    if (!plays(table->fixture()))
      return BadInput(plan.name(request.agent), " is not in match ",
                      request.match);
    RETURN_IF_ERROR(ReplayMatch(folder, plan, request.match, &finder).status());
    review.matches = 1;
  } else {
    const absl::Status read = ForEachFinishedMatch(
        folder, plan,
        [&](const MatchResult& result, const MatchFrames& frames) {
          if (!plays(result.fixture)) return absl::OkStatus();
          if (review.matches > 0 && !go_on(review.matches))
            return absl::CancelledError();
          ++review.matches;
          return frames.Replay(&finder).status();
        });
    if (!absl::IsCancelled(read)) RETURN_IF_ERROR(read);
  }
  finder.Flush();
  jobs.Finish();
  totals.Fill(review);
  return review;
}

}  // namespace unoref
