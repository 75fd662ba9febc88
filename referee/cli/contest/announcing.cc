// Making a contest from its file, and showing it.

#include "referee/cli/contest/verbs.h"
#include "referee/cli/flags/tournament_file.h"
#include "referee/cli/local/settings.h"
#include "referee/cli/remote/remote_run.h"
#include "referee/platform/text/parse.h"
#include "replay/results/summary_text.h"

namespace unoref {

namespace {

absl::StatusOr<Arguments> ReadContestFile(const Arguments& given,
                                          std::vector<Flag> keys) {
  using enum Flag::Type;
  keys.insert(keys.end(), {{"name", kText, "", ""},
                           {"opens", kText, "", ""},
                           {"deadline", kText, "", ""},
                           {"baselines", kList, "", ""},
                           {"hidden", kSwitch, "", ""},
                           {"ladder", kSwitch, "", ""}});
  ASSIGN_OR_RETURN(Arguments arguments, WithTournamentFile(given, keys));
  if (!arguments.Has("name") || !arguments.Has("deadline")) {
    return BadInput(
        given.Text("file"),
        R"(: it needs at least name = "spring" and deadline = "2027-03-01 17:00 Europe/Berlin")");
  }
  for (const char* key :
       {"all", "dry-run", "out", "bot-memory", "bot-cores", "runtime"}) {
    if (const Value* value = arguments.Find(key))
      std::cerr << Printable(value->place) << " has no effect in a contest\n";
  }
  return arguments;
}

absl::StatusOr<api::ContestSettings> ReadContestSettings(
    const Arguments& arguments) {
  if (arguments.Switch("debug"))
    return BadInput(arguments.Find("debug")->place,
                    ": a contest needs its clock");
  ASSIGN_OR_RETURN(RunSettings run, ReadRunSettings(arguments, {}));
  RETURN_IF_ERROR(ReadSchedule(arguments, run.schedule));
  RETURN_IF_ERROR(At("title", CheckLine(run.title, 200)));
  api::ContestSettings settings;
  settings.set_name(arguments.Text("name"));
  settings.set_title(run.title);
  ASSIGN_OR_RETURN(*settings.mutable_deadline(),
                   arguments.Read("deadline", "", ParseDateTime));
  if (arguments.Has("opens")) {
    ASSIGN_OR_RETURN(*settings.mutable_opens(),
                     arguments.Read("opens", "", ParseDateTime));
  }
  for (const char* key : {"baselines", "agent"}) {
    for (const Value& spec : arguments.All(key))
      settings.add_baselines(spec.text);
  }
  settings.set_hidden(arguments.Switch("hidden"));
  if (arguments.Has("ladder")) settings.set_ladder(arguments.Switch("ladder"));
  api::CreateTournamentRequest& play = *settings.mutable_tournament() =
      MakeRequest(MakeHeader(run), arguments);
  play.clear_agents();
  play.clear_all();
  return settings;
}

std::string StateWords(const api::Contest& contest) {
  static constexpr std::array kWords = {"",
                                        "not open yet",
                                        "open",
                                        "closed, and waiting for its final",
                                        "playing its final",
                                        "played, with its results hidden",
                                        "over"};
  return kWords[std::clamp<int>(contest.state(), 0, kWords.size() - 1)];
}

std::string ContestText(const api::Contest& contest) {
  std::vector<std::string> rules;
  for (const stored::Option& rule : contest.rules())
    rules.push_back(rule.key() + "=" + rule.value());
  std::vector<std::vector<std::string>> rows = {
      {"State", StateWords(contest)},
      {"Opens", contest.opens()},
      {"Deadline", contest.deadline()},
      {"Baselines", absl::StrJoin(contest.baselines(), ", ")},
      {"Final", absl::StrJoin(rules, ", ")},
      {"Results", contest.hidden() ? "hidden until they are published" : ""},
      {"Secret", "its commitment is " + contest.commitment()}};
  std::erase_if(rows, [](const auto& row) { return row[1].empty(); });
  return absl::StrCat(contest.title(), " (", contest.name(), ")\n",
                      absl::StripSuffix(FormatLabelled(rows), "\n"));
}

std::string EntryText(const api::Entry& entry) {
  std::vector<std::string> members;
  for (const api::Member& member : entry.members())
    members.push_back(member.user());
  std::vector<std::vector<std::string>> rows = {
      {"Members", absl::StrJoin(members, ", ")},
      {"Entry",
       entry.agent().empty()
           ? "none yet"
           : absl::StrCat(entry.agent(), entry.picked() ? " (picked)" : "",
                          ", handed in at ", entry.handed_in())},
      {"Deadline", entry.deadline()}};
  if (!entry.disqualified().empty())
    rows.push_back({"Status", "disqualified: " + entry.disqualified()});
  return absl::StrCat("\nYour team, ", entry.team(), "\n",
                      FormatLabelled(rows));
}

}  // namespace

absl::StatusOr<int> CreateContest(const Arguments& given,
                                  const std::vector<Flag>& run_flags) {
  ASSIGN_OR_RETURN(const Arguments arguments,
                   ReadContestFile(given, run_flags));
  api::CreateContestRequest request;
  ASSIGN_OR_RETURN(*request.mutable_settings(), ReadContestSettings(arguments));
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(const auto made,
                   client->Call<api::CreateContestResponse>(request));
  WarnOfUsedSecret(arguments, made.secret_used_in());
  PrintAnswer(arguments, made.contest(), ContestText(made.contest()));
  std::cerr << "\nNext: unoref contest enrol "
            << Printable(made.contest().name()) << " ROSTER.csv\n";
  return kDone;
}

absl::StatusOr<int> AmendContest(const Arguments& given,
                                 const std::vector<Flag>& run_flags) {
  ASSIGN_OR_RETURN(const Arguments arguments,
                   ReadContestFile(given, run_flags));
  api::AmendContestRequest request;
  ASSIGN_OR_RETURN(*request.mutable_settings(), ReadContestSettings(arguments));
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(const auto amended,
                   client->Call<api::AmendContestResponse>(request));
  return PrintAnswer(arguments, amended,
                     amended.changes().empty()
                         ? "Nothing changes."
                         : absl::StrJoin(amended.changes(), "\n"));
}

absl::StatusOr<int> ListContests(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(const auto all, client->Call<api::ListContestsResponse>(
                                       api::ListContestsRequest()));
  if (arguments.Switch("json")) return PrintAnswer(arguments, all, "");
  std::vector<std::vector<std::string>> rows = {
      {"Contest", "State", "Deadline", "Title"}};
  for (const api::Contest& contest : all.contests())
    rows.push_back({contest.name(), ToJson(contest)["state"].get<std::string>(),
                    contest.deadline(), contest.title()});
  PrintTable("llll", rows);
  return kDone;
}

absl::StatusOr<int> ShowContest(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto shown, CallContest<api::GetContestResponse>(
                                         arguments, api::GetContestRequest()));
  std::string text = ContestText(shown.contest()) + "\n";
  if (shown.has_entry()) text += EntryText(shown.entry());
  if (!shown.results().empty()) text += "\n" + ResultsText(shown);
  if (!shown.history().empty()) text += "\nHistory\n";
  for (const api::Act& act : shown.history())
    absl::StrAppend(&text, "  ", act.time(), ", by ", act.by(), "\n    ",
                    Wrapped(act.text(), 76, "    "), "\n");
  text.pop_back();
  return PrintAnswer(arguments, shown, text);
}

std::string ResultsText(const api::GetContestResponse& contest) {
  std::vector<std::vector<std::string>> rows = {
      {"Rank", "Team", "Elo", "95% interval", "Matches", "Wins", "Faults"}};
  for (const api::Placing& row : contest.results()) {
    rows.push_back(
        {absl::StrCat(row.close_to_previous() ? "~" : "", row.rank()),
         row.team().empty() ? "(" + row.spec() + ")" : row.team(),
         row.rated() ? Elo(row.rating()) : "-",
         row.rated() ? EloInterval(row.rating_low(), row.rating_high()) : "-",
         WithCommas(row.matches()), WithCommas(row.wins()),
         WithCommas(row.faults())});
  }
  const bool close =
      std::ranges::any_of(contest.results(), &api::Placing::close_to_previous);
  return FormatTable("rlrrrrr", rows) +
         (close ? "\n~ cannot be told apart from the row above.\n" : "");
}

}  // namespace unoref
