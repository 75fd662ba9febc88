#include <algorithm>
#include <iostream>

#include "absl/strings/str_format.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/text/display.h"
#include "replay/site/static_site.h"

namespace unoref {
namespace {

// A late entry is in only one of a contest's tournaments.
absl::StatusOr<std::string> FindSiteAgent(const SiteSource& source,
                                          const std::string& name) {
  for (const SiteSource::Run& run : source.runs) {
    const Plan& plan = run.reader->plan();
    if (const auto agent = plan.FindAgent(name); agent.ok())
      return plan.name(*agent);
  }
  return source.runs[0].reader->plan().FindAgent(name).status();
}

absl::StatusOr<Selection> ReadSelection(const Arguments& arguments,
                                        const SiteSource& source) {
  Selection selection = {.lost = arguments.Switch("lost"),
                         .faults = arguments.Switch("faults")};
  if (selection.lost && !arguments.Has("agent")) {
    return BadInput("--lost needs --agent NAME, to say who lost");
  }
  for (const Value& value : arguments.All("match")) {
    ASSIGN_OR_RETURN(const std::vector<MatchRange> ranges,
                     At(value.place, ParseMatchRanges(value.text)));
    std::ranges::copy(ranges, std::back_inserter(selection.ranges));
  }
  for (const Value& value : arguments.All("agent")) {
    ASSIGN_OR_RETURN(const std::string name,
                     At(value.place, FindSiteAgent(source, value.text)));
    if (std::ranges::count(selection.agents, name) == 0)
      selection.agents.push_back(name);
  }
  return selection;
}

absl::StatusOr<int> WriteSite(const Arguments& arguments) {
  const std::string out = arguments.Text("out");
  if (out.empty())
    return BadInput("--out FOLDER is required: a folder for the site");
  if (!IsNewOrEmpty(out)) {
    return BadInput("--out: ", out,
                    " is not an empty folder; choose a new or empty one");
  }
  ASSIGN_OR_RETURN(const SiteSource source,
                   SiteSource::Open(arguments.Text("folder")));
  ASSIGN_OR_RETURN(const Selection selection, ReadSelection(arguments, source));
  std::cerr
      << "Reading the log and writing the site. A large run takes minutes.\n";
  ASSIGN_OR_RETURN(const SiteTotals totals,
                   WriteStaticSite(source, selection, out));
  const std::string chosen = selection.ToText();
  if (arguments.Switch("json")) {
    std::cout << Dump({{"out", out},
                       {"matches", totals.matches},
                       {"replays", totals.replays},
                       {"selection", chosen},
                       {"files", totals.files},
                       {"bytes", totals.bytes}})
              << "\n";
    return kDone;
  }
  std::cout << absl::StrFormat("Wrote %s to %s, %.1f MiB in all.\n",
                               Count(totals.files, "file"), Printable(out),
                               static_cast<double>(totals.bytes) / (1 << 20))
            << "It lists " << Count(totals.matches, "match") << ", and has "
            << Count(totals.replays, "replay")
            << (chosen.empty() ? "" : ": those " + Printable(chosen)) << ".\n";
  std::cerr << "Copy it to any file host. To look at it first: python3 -m "
               "http.server --bind 127.0.0.1 --directory "
            << Printable(ShellWord(out)) << "\n";
  return kDone;
}

}  // namespace

Command SiteCommand() {
  using enum Flag::Type;
  return {
      "site",
      "Write a run's standings and replays as files, for any file host",
      {{"folder", kOperand, "DIR", "A run folder, or a contest's export"},
       {"out", kText, "FOLDER", "A new or empty folder for the site"},
       {"match", kList, "NUMBERS",
        "The matches to keep replays of, such as 1-100,250", "all"},
       {"agent", kList, "NAME",
        "The agent whose replays to keep; repeat it to name opponents", "all"},
       {"lost", kSwitch, "", "Keep only replays that the agent lost"},
       {"faults", kSwitch, "",
        "Keep only replays with a fault or a forfeit, by the agent if one "
        "is given"},
       JsonFlag()},
      WriteSite};
}

}  // namespace unoref
