#include <unistd.h>

#include <iostream>

#include "referee/cli/command.h"
#include "referee/cli/progress.h"
#include "referee/cli/run_folder.h"
#include "replay/match_replay.h"
#include "replay/story.h"

namespace unoref {
namespace {

using enum Flag::Type;

absl::StatusOr<std::unique_ptr<Story>> ChooseStory(const Arguments& arguments,
                                                   const Plan& plan) {
  if (arguments.Switch("cases")) {
    if (!arguments.Has("seat")) return CaseStory(std::cout);
    return BadInput("--cases shows every card, so it does not go with --seat");
  }
  ASSIGN_OR_RETURN(
      const Seat seat,
      arguments.Int("seat", 0, plan.schedule().seats() - 1, kNoSeat));
  const Viewpoint viewpoint = seat == kNoSeat ? Viewpoint() : Viewpoint(seat);
  if (arguments.Switch("json")) return JsonStory(plan, viewpoint, std::cout);
  return TextStory(plan, viewpoint, WantsColour(STDOUT_FILENO), std::cout);
}

absl::StatusOr<int> Replay(const Arguments& arguments) {
  if (!arguments.Has("match")) {
    return BadInput("--match is required; matches are numbered from 1");
  }
  ASSIGN_OR_RETURN(const auto folder,
                   DiskFolder::Open(arguments.Text("folder")));
  const absl::StatusOr<RunState> state = ReadRunFile(*folder);
  RETURN_IF_ERROR(At(folder->path(), state.status()));
  const Plan& plan = *state->plan;
  const auto last = static_cast<int>(state->tournament->format().size());
  ASSIGN_OR_RETURN(const int match, arguments.Int("match", 1, last, 1));
  ASSIGN_OR_RETURN(const auto story, ChooseStory(arguments, plan));
  // A first pass in silence, so that damage gives an error and not half a
  // story.
  RETURN_IF_ERROR(
      At(folder->path(), ReplayMatch(*folder, plan, match).status()));
  ASSIGN_OR_RETURN(const auto table,
                   ReplayMatch(*folder, plan, match, story.get()));
  story->Finish(*table);
  return kDone;
}

}  // namespace

Command ReplayCommand() {
  return {"replay",
          "Show one match, move by move",
          {RunFolderOperand(),
           {"match", kNumber, "N", "The match, from 1"},
           {"seat", kNumber, "S", "Show only what this seat knew, from 0"},
           {"cases", kSwitch, "", "Print each round as a case for `judge`"},
           JsonFlag()},
          Replay};
}

}  // namespace unoref
