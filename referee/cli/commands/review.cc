#include "replay/review/review.h"

#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/progress.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "replay/review/review_output.h"

namespace unoref {
namespace {

using enum Flag::Type;

absl::StatusOr<ReviewRequest> ReadReviewRequest(const Arguments& arguments,
                                                const OpenRun& run) {
  ASSIGN_OR_RETURN(const auto agents, ReadAgentFlags(arguments, run.plan()));
  if (agents.empty()) {
    std::vector<std::string> names;
    for (const stored::Agent& agent : run.plan().header.agents())
      names.push_back(agent.name());
    return BadInput("--agent is required; the run has ", FirstFew(names));
  }
  if (arguments.Has("match") &&
      (arguments.Has("matches") || arguments.Has("time")))
    return BadInput(
        "--match reviews one whole match, so it does not go with --matches or "
        "--time");
  const auto last = static_cast<int>(run.state.tournament->format().max_size());
  ASSIGN_OR_RETURN(const int match, arguments.Int("match", 1, last, 0));
  return ReviewRequest{agents.back(), match, CoreCount()};
}

absl::StatusOr<Review> ReviewWithProgress(const Arguments& arguments,
                                          const OpenRun& run) {
  ASSIGN_OR_RETURN(const ReviewRequest request,
                   ReadReviewRequest(arguments, run));
  ASSIGN_OR_RETURN(int most,
                   arguments.Int("matches", 1, kMaxMatches, kMaxMatches));
  ASSIGN_OR_RETURN(const auto budget,
                   arguments.Read("time", "0", ParseDuration));
  const SteadyClock clock;
  const Duration began = clock.Now();
  if (request.match == 0) {
    ASSIGN_OR_RETURN(RunState state, ReadSoundRun(run.folder->path()));
    state.tournament->CountStragglers();
    most = std::min(
        most, static_cast<int>(state.tournament->tally(request.agent).matches));
  }
  Progress progress(0, /*enabled=*/true);
  const auto go_on = [&](int matches) {
    const Duration elapsed = clock.Now() - began;
    progress.Draw(matches, most, elapsed);
    if (matches >= most) return false;
    if (!arguments.Has("time") || elapsed < budget) return true;
    progress.Say(absl::StrCat(
        "The time ran out after ", WithCommas(matches), " of ",
        Count(most, "match"),
        ". To repeat this review exactly, give --matches ", matches, "."));
    return false;
  };
  return At(run.folder->path(),
            ReviewAgent(*run.folder, run.plan(), request, go_on));
}

absl::StatusOr<int> PrintReview(const Arguments& arguments) {
  const std::string folder = arguments.Text("folder");
  const bool json = arguments.Switch("json");
  ASSIGN_OR_RETURN(const int worst,
                   arguments.Int("worst", 0, 1'000'000, json ? 100 : 5));
  ASSIGN_OR_RETURN(const OpenRun run, OpenRun::Open(folder));
  ASSIGN_OR_RETURN(const Review review, ReviewWithProgress(arguments, run));
  std::cout << (json
                    ? Dump(ReviewJson(review, run.plan(), folder, worst)) + "\n"
                    : ReviewText(review, run.plan(), folder, worst));
  return kDone;
}

}  // namespace

Command ReviewCommand() {
  return {"review",
          "Find what an agent's decisions cost it, and its worst mistakes",
          {RunFolderOperand(),
           {"agent", kText, "NAME", "The agent to review"},
           {"match", kNumber, "N", "One match to review, counted from 1"},
           {"matches", kNumber, "N",
            "How many of the agent's matches to review", "all"},
           {"time", kText, "TIME",
            "The time after which to take up no more matches", "no limit"},
           {"worst", kNumber, "N", "How many mistakes to list",
            "5, or 100 with --json"},
           JsonFlag()},
          PrintReview};
}

}  // namespace unoref
