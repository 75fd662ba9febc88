#include <unistd.h>

#include <fstream>
#include <iostream>

#include "referee/check/second_opinion.h"
#include "referee/cli/command.h"
#include "referee/cli/entrants.h"
#include "referee/cli/progress.h"
#include "referee/cli/run_folder.h"
#include "referee/text/display.h"
#include "replay/json.h"
#include "replay/match_replay.h"
#include "replay/site/html_file.h"
#include "replay/story.h"

namespace unoref {
namespace {

using enum Flag::Type;

absl::StatusOr<int> SaveHtml(const Arguments& arguments, const OpenRun& run,
                             int match, Viewpoint viewpoint) {
  const std::string path = arguments.Text("html");
  if (path.ends_with(std::string(kLogSuffix))) {
    return BadInput("--html: ", path, " is the name of a log; choose another");
  }
  std::ofstream file(path, std::ios::binary);
  if (!file) return SystemError("write", path);
  RETURN_IF_ERROR(WriteHtml(*run.folder, run.plan(), match, viewpoint, file));
  if (!file.flush()) return SystemError("write", path);
  if (arguments.Switch("json")) {
    std::cout << Dump({{"html", path}}) << "\n";
  } else {
    std::cerr << "Wrote " << Printable(path) << "; open it in a browser.\n";
  }
  return kDone;
}

absl::StatusOr<std::unique_ptr<Story>> ChooseStory(const Arguments& arguments,
                                                   const Plan& plan,
                                                   Viewpoint viewpoint) {
  if (arguments.Switch("cases")) {
    if (!arguments.Has("seat")) return CaseStory(std::cout);
    return BadInput("--cases shows every card, so it does not go with --seat");
  }
  if (const Value* ask = arguments.Find("ask")) {
    ASSIGN_OR_RETURN(const Spec spec,
                     PrepareAgent(*ask, plan.header.sandbox()));
    Timing timing = plan.timing();
    if (arguments.Switch("debug")) timing.move_time = {};
    ASSIGN_OR_RETURN(auto interview,
                     Interview::Start({spec, ""}, plan.setup, timing));
    return SecondOpinion(std::move(interview), spec.stem, *viewpoint.seat(),
                         arguments.Switch("json"), std::cout);
  }
  if (arguments.Switch("json")) return JsonStory(plan, viewpoint, std::cout);
  return TextStory(plan, viewpoint, WantsColour(STDOUT_FILENO), std::cout);
}

absl::StatusOr<int> Replay(const Arguments& arguments) {
  if (!arguments.Has("match")) {
    return BadInput("--match is required; matches are numbered from 1");
  }
  const std::array ways = {arguments.Has("ask"), arguments.Has("html"),
                           arguments.Switch("cases")};
  if (std::ranges::count(ways, true) > 1) {
    return BadInput("give only one of --ask, --html and --cases");
  }
  if (arguments.Has("ask") && !arguments.Has("seat")) {
    return BadInput("--ask needs --seat S, to say whose decisions");
  }
  if (arguments.Switch("debug") && !arguments.Has("ask")) {
    return BadInput("--debug goes only with --ask");
  }
  ASSIGN_OR_RETURN(const OpenRun run, OpenRun::Open(arguments.Text("folder")));
  const Plan& plan = run.plan();
  const auto last = static_cast<int>(run.state.tournament->format().size());
  ASSIGN_OR_RETURN(const int match, arguments.Int("match", 1, last, 1));
  ASSIGN_OR_RETURN(
      const Seat seat,
      arguments.Int("seat", 0, plan.schedule().seats() - 1, kNoSeat));
  const Viewpoint viewpoint = seat == kNoSeat ? Viewpoint() : Viewpoint(seat);
  // A first pass in silence, so that damage gives an error and not half a
  // story.
  RETURN_IF_ERROR(
      At(run.folder->path(), ReplayMatch(*run.folder, plan, match).status()));
  if (arguments.Has("html")) return SaveHtml(arguments, run, match, viewpoint);
  ASSIGN_OR_RETURN(const auto story, ChooseStory(arguments, plan, viewpoint));
  ASSIGN_OR_RETURN(const auto table,
                   ReplayMatch(*run.folder, plan, match, story.get()));
  story->Finish(*table);
  RETURN_IF_ERROR(story->status());
  return kDone;
}

}  // namespace

Command ReplayCommand() {
  return {
      "replay",
      "Show one match, move by move",
      {RunFolderOperand(),
       {"match", kNumber, "N", "The match, counted from 1"},
       {"seat", kNumber, "S",
        "The seat whose knowledge to show, counted from 0", "all"},
       {"cases", kSwitch, "", "Print each round as a case for `unoref judge`"},
       {"html", kText, "FILE", "A file to write, which opens in a browser"},
       {"ask", kText, "SPEC",
        "A bot to put the seat's decisions to, to see where it answers "
        "differently"},
       {"debug", kSwitch, "", "Stop the clock for --ask"},
       JsonFlag()},
      Replay};
}

}  // namespace unoref
