#include "replay/review/luck_of_run.h"

#include <utility>
#include <vector>

#include "referee/platform/status.h"
#include "referee/platform/threads/ordered_jobs.h"
#include "replay/audit/finished_matches.h"
#include "replay/review/luck.h"

namespace unoref {
namespace {

// Enough to keep a thread busy for some tens of milliseconds.
constexpr int kRoundsPerJob = 16;

struct MatchLuck {
  MatchResult result;
  MatchFrames frames;
  PerSeat<Style> styles;
  PerSeat<double> luck = {};
};

using Measured = absl::StatusOr<std::vector<MatchLuck>>;

Measured MeasureAll(std::vector<MatchLuck> matches) {
  for (MatchLuck& match : matches) {
    LuckMeter meter(match.styles);
    RETURN_IF_ERROR(match.frames.Replay(&meter).status());
    match.luck = meter.luck();
  }
  return matches;
}

}  // namespace

absl::Status ForEachMatchLuck(
    const Folder& folder, const Plan& plan, int matches, int threads,
    absl::FunctionRef<void(const MatchResult&, const PerSeat<double>& luck)>
        visit) {
  absl::Status status;
  OrderedJobs<Measured> jobs(threads, [&](const Measured& measured) {
    status.Update(measured.status());
    if (!status.ok()) return;
    for (const MatchLuck& match : *measured) visit(match.result, match.luck);
  });
  StyleLearner learner(plan.agents());
  std::vector<MatchLuck> waiting;
  int rounds = 0;
  const auto flush = [&] {
    rounds = 0;
    jobs.Add([job = std::exchange(waiting, {})] { return MeasureAll(job); });
  };
  RETURN_IF_ERROR(ForEachFinishedMatch(
      folder, plan, [&](const MatchResult& result, const MatchFrames& frames) {
        if (matches-- <= 0) return status;
        waiting.push_back({result, frames, learner.StylesAt(result.fixture)});
        if (learner.Wants(result.fixture))
          status.Update(frames.Replay(&learner).status());
        rounds += result.rounds;
        if (rounds >= kRoundsPerJob) flush();
        return status;
      }));
  flush();
  jobs.Finish();
  return status;
}

}  // namespace unoref
