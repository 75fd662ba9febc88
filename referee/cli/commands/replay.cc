#include <unistd.h>

#include <iostream>
#include <limits>
#include <sstream>

#include "referee/check/answer_diff.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/progress.h"
#include "referee/cli/local/resources.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/local/settings.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "replay/audit/match_replay.h"
#include "replay/site/html_file.h"
#include "replay/transcript/json.h"
#include "replay/transcript/transcript.h"

namespace unoref {
namespace {

using enum Flag::Type;

absl::StatusOr<int> SaveHtml(const Arguments& arguments, const OpenRun& run,
                             int match, Viewpoint viewpoint) {
  const std::string path = arguments.Text("html");
  if (path.ends_with(std::string(kLogSuffix))) {
    return BadInput("--html: ", path, " is the name of a log; choose another");
  }
  std::ostringstream page;
  RETURN_IF_ERROR(WriteHtml(*run.folder, run.plan(), match, viewpoint, page));
  RETURN_IF_ERROR(WriteWholeFile(path, std::move(page).str()));
  if (arguments.Switch("json")) {
    std::cout << Dump({{"html", path}}) << "\n";
  } else {
    std::cerr << "Wrote " << Printable(path) << "; open it in a browser.\n";
  }
  return kDone;
}

absl::StatusOr<std::unique_ptr<Transcript>> ChooseTranscript(
    const Arguments& arguments, const Plan& plan, Viewpoint viewpoint) {
  if (arguments.Switch("cases")) return CaseTranscript(std::cout);
  if (const Value* ask = arguments.Find("ask")) {
    std::optional<int64_t> event;
    if (arguments.Has("event")) {
      ASSIGN_OR_RETURN(
          event, arguments.Int("event", 0, std::numeric_limits<int>::max(), 0));
    }
    ASSIGN_OR_RETURN(const Spec spec, PrepareAgent(*ask, plan.header.sandbox(),
                                                   ResourcesOf(plan.header)));
    ASSIGN_OR_RETURN(const Timing timing, ReadTiming(arguments, plan.timing()));
    ASSIGN_OR_RETURN(auto agent,
                     StandaloneAgent::Start({spec, ""}, plan.setup, timing));
    return AnswerDiff(std::move(agent), spec.stem, *viewpoint.seat(), event,
                      arguments.Switch("json"), std::cout);
  }
  if (arguments.Switch("json"))
    return JsonTranscript(plan, viewpoint, std::cout);
  return TextTranscript(plan, viewpoint, WantsColour(STDOUT_FILENO), std::cout);
}

absl::Status CheckFlags(const Arguments& arguments) {
  if (!arguments.Has("match")) {
    return BadInput("--match is required; matches are numbered from 1");
  }
  const std::array ways = {arguments.Has("ask"), arguments.Has("html"),
                           arguments.Switch("cases")};
  if (std::ranges::count(ways, true) > 1) {
    return BadInput("give only one of --ask, --html and --cases");
  }
  if (arguments.Has("seat") && arguments.Has("agent")) {
    return BadInput("give only one of --seat and --agent");
  }
  const bool one_seat = arguments.Has("seat") || arguments.Has("agent");
  if (arguments.Has("ask") && !one_seat) {
    return BadInput(
        "--ask needs --seat S or --agent NAME, to say whose decisions");
  }
  if (arguments.Switch("cases") && one_seat) {
    return BadInput(
        "--cases shows every card, so it does not go with --seat or --agent");
  }
  if (arguments.Has("html") && arguments.Has("round")) {
    return BadInput(
        "--html saves the whole match, so it does not go with --round");
  }
  if (!arguments.Has("ask") &&
      (arguments.Switch("debug") || arguments.Has("start-time"))) {
    return BadInput("--debug and --start-time go only with --ask");
  }
  if (!arguments.Has("ask") && arguments.Has("event"))
    return BadInput("--event goes only with --ask");
  return absl::OkStatus();
}

absl::StatusOr<Viewpoint> ReadViewpoint(const Arguments& arguments,
                                        const Plan& plan,
                                        const Fixture& fixture) {
  ASSIGN_OR_RETURN(const auto agents, ReadAgentFlags(arguments, plan));
  if (agents.empty()) {
    ASSIGN_OR_RETURN(
        const Seat seat,
        arguments.Int("seat", 0, fixture.agents.size() - 1, kNoSeat));
    return seat == kNoSeat ? Viewpoint() : Viewpoint(seat);
  }
  std::vector<std::string> names;
  for (const Seat seat : AllSeats(fixture.agents.size())) {
    if (fixture.agents[seat] == agents.back()) return Viewpoint(seat);
    names.push_back(plan.name(fixture.agents[seat]));
  }
  return BadInput("--agent: ", plan.name(agents.back()), " is not in match ",
                  fixture.match, ", which has ", FirstFew(names));
}

absl::StatusOr<int> Replay(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckFlags(arguments));
  ASSIGN_OR_RETURN(const OpenRun run, OpenRun::Open(arguments.Text("folder")));
  const Plan& plan = run.plan();
  const auto last = static_cast<int>(run.state.tournament->format().max_size());
  ASSIGN_OR_RETURN(const int match, arguments.Int("match", 1, last, 1));
  // A first pass in silence, so that damage gives an error and not half a
  // transcript.
  ASSIGN_OR_RETURN(
      const auto played,
      At(run.folder->path(), ReplayMatch(*run.folder, plan, match)));
  ASSIGN_OR_RETURN(const Viewpoint viewpoint,
                   ReadViewpoint(arguments, plan, played->fixture()));
  ASSIGN_OR_RETURN(
      const int round,
      arguments.Int("round", 1, played->match().round().number(), 0));
  if (arguments.Has("html")) return SaveHtml(arguments, run, match, viewpoint);
  ASSIGN_OR_RETURN(auto transcript,
                   ChooseTranscript(arguments, plan, viewpoint));
  if (round > 0) transcript = RoundTranscript(round, std::move(transcript));
  ASSIGN_OR_RETURN(const auto table,
                   ReplayMatch(*run.folder, plan, match, transcript.get()));
  transcript->Finish(*table);
  RETURN_IF_ERROR(transcript->status());
  return kDone;
}

}  // namespace

Command ReplayCommand() {
  return {
      "replay",
      "Show one match, move by move",
      {RunFolderOperand(),
       {"match", kNumber, "N", "The match, counted from 1"},
       {"round", kNumber, "N", "The round to show, counted from 1", "all"},
       {"agent", kText, "NAME", "The agent whose knowledge to show", "all"},
       {"seat", kNumber, "S", "The same by its seat, counted from 0"},
       {"cases", kSwitch, "", "Print each round as a case for `unoref judge`"},
       {"html", kText, "FILE", "A file to write, which opens in a browser"},
       {"ask", kText, "SPEC",
        "A bot to put the seat's decisions to, to see where it answers "
        "differently"},
       {"event", kNumber, "N",
        "The one decision to put, by the events that came before it"},
       {"start-time", kText, "TIME", "The time for that bot to come up",
        "the run's"},
       {"debug", kSwitch, "", "Stop the clock for --ask"},
       JsonFlag()},
      Replay};
}

}  // namespace unoref
