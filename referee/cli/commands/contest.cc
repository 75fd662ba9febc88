#include <algorithm>

#include "referee/cli/contest/verbs.h"

namespace unoref {
namespace {

using enum Flag::Type;

Command Verb(const std::string& verb, const std::string& summary,
             std::vector<Flag> flags,
             absl::StatusOr<int> (*run)(const Arguments&)) {
  flags.insert(flags.end(), {ServerFlag(), JsonFlag()});
  return {"contest " + verb, summary, std::move(flags), run};
}

absl::StatusOr<int> CreateFromFile(const Arguments& given) {
  return CreateContest(given, RunCommand().flags);
}

absl::StatusOr<int> AmendFromFile(const Arguments& given) {
  return AmendContest(given, RunCommand().flags);
}

Flag TeamOperand() {
  return {"team", kOperand, "TEAM", "A team, or one of its members"};
}

std::vector<Command> SettingUp() {
  const Flag contest = ContestOperand();
  const Flag file = {
      "file", kOperand, "FILE",
      "A TOML file with name, deadline, and any of title, opens, baselines, "
      "hidden, ladder and the keys of a tournament file"};
  const Flag user = {"user", kOperand, "USER",
                     "A user's name or email address"};
  return {
      Verb("create", "Announce a contest", {file}, CreateFromFile),
      Verb("amend", "Change a contest to what its file says now", {file},
           AmendFromFile),
      Verb("list", "List the server's contests", {}, ListContests),
      Verb("show",
           "Print a contest's rules, your entry, its results and history",
           {contest}, ShowContest),
      Verb("enrol", "Add a roster's members, and print their tokens",
           {contest,
            {"roster", kOperand, "ROSTER",
             "A CSV file with the column user or email, and perhaps name and "
             "team"},
            {"url", kText, "URL",
             "The address of the server's pages, for sign-in links"},
            CsvFlag()},
           EnrolRoster),
      Verb("move", "Put a user in a team",
           {contest,
            user,
            {"team", kOperand, "TEAM",
             "A team, one of its members, or a name for a new team"}},
           MoveMember),
      Verb("assist", "Make a user an assistant", {contest, user},
           AppointAssistant),
      Verb("drop", "Take a member or an assistant out of the contest",
           {contest, user}, DropMember)};
}

std::vector<Command> Playing() {
  const Flag contest = ContestOperand();
  return {
      Verb("entries", "List what would play, and who has nothing", {contest},
           ShowEntries),
      Verb("pick", "Choose the version that counts",
           {contest,
            {"version", kOperand, "VERSION", "Its number, or `latest`"},
            TeamFlag()},
           PickVersion),
      Verb("practice", "Play your entry against a baseline",
           {contest,
            {"baseline", kOptionalOperand, "BASELINE", "One of the contest's",
             "the first"},
            TeamFlag()},
           Practise),
      Verb("extend", "Give a team more time",
           {contest,
            TeamOperand(),
            {"until", kText, "TIME",
             "Its deadline, such as '2027-03-03 17:00 Europe/Berlin'"}},
           GiveMoreTime),
      Verb("final", "Freeze the entries, and play those that have not played",
           {contest}, PlayFinal),
      Verb("disqualify", "Take a team out of the results",
           {contest,
            TeamOperand(),
            {"why", kText, "TEXT", "The reason, which every entrant can read"},
            {"undo", kSwitch, "", "Reinstate the team"}},
           DisqualifyTeam),
      Verb("grades", "Print a row of results for each user",
           {contest, CsvFlag()}, PrintGrades),
      Verb("publish", "Show hidden results to everybody", {contest},
           PublishResults),
      Verb("export", "Copy the logs, the entries and the history to a folder",
           {contest, {"out", kText, "DIR", "A new folder", "NAME"}},
           ExportContest)};
}

}  // namespace

Command ContestCommand() {
  std::vector<Command> verbs = SettingUp();
  std::ranges::copy(Playing(), std::back_inserter(verbs));
  return {"contest",
          "Run a contest, from its roster to its grades",
          {},
          nullptr,
          verbs};
}

}  // namespace unoref
