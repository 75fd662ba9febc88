// Playing a contest's final, and grading it.

#include <thread>

#include "absl/strings/str_replace.h"
#include "referee/cli/contest/verbs.h"
#include "referee/cli/local/summary.h"
#include "referee/cli/remote/remote_run.h"
#include "replay/results/summary_text.h"

namespace unoref {

namespace {

std::string StatusOf(const api::GetGradesResponse::Grade& grade) {
  const api::Entry& entry = grade.entry();
  if (!entry.disqualified().empty()) return "disqualified";
  if (entry.agent().empty()) return "no entry";
  if (!grade.has_placing() || grade.placing().matches() == 0)
    return "not played";
  return grade.placing().rated() ? "rated" : "did not start";
}

// The columns that a team's members share. What a team lacks is null.
Json GradeColumns(const api::GetGradesResponse& all, int index) {
  const api::GetGradesResponse::Grade& grade = all.grades(index);
  const api::Placing& placing = grade.placing();
  const std::string& agent = grade.entry().agent();
  const auto if_rated = [&](const Json& value) {
    return placing.rated() ? value : Json();
  };
  const auto if_placed = [&](const Json& value) {
    return grade.has_placing() ? value : Json();
  };
  const bool close_to_next =
      index + 1 < all.grades_size() &&
      all.grades(index + 1).placing().close_to_previous();
  int version = 0;
  Json columns = {
      {"team", grade.entry().team()},
      {"status", StatusOf(grade)},
      {"agent", agent},
      {"version", absl::SimpleAtoi(agent.substr(agent.find('@') + 1), &version)
                      ? Json(version)
                      : Json()},
      {"handed_in", grade.entry().handed_in()},
      {"rank", if_placed(placing.rank())},
      {"close_to_previous", if_rated(placing.close_to_previous())},
      {"close_to_next", if_rated(close_to_next)},
      {"rating", if_rated(placing.rating())},
      {"rating_low", if_rated(placing.rating_low())},
      {"rating_high", if_rated(placing.rating_high())},
      {"matches", if_placed(placing.matches())},
      {"wins", if_placed(placing.wins())},
      {"faults", if_placed(placing.faults())},
      {"forfeits", if_placed(placing.forfeits())}};
  for (const std::string& spec : all.baselines())
    columns["beats_" + spec] = std::ranges::count(placing.beats(), spec) > 0;
  return columns;
}

}  // namespace

absl::StatusOr<int> PlayFinal(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  api::PlayFinalRequest request;
  request.set_contest(arguments.Text("contest"));
  ASSIGN_OR_RETURN(auto begun, client->Call<api::PlayFinalResponse>(request));
  for (WaitPrinter wait; begun.unjudged() > 0;) {
    if (const std::string line =
            wait.Update("Waiting for " + Count(begun.unjudged(), "upload") +
                        " to be built and checked");
        !line.empty())
      std::cerr << line << "\n";
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    ASSIGN_OR_RETURN(
        begun, client->Call<api::PlayFinalResponse>(request, kServerPatience));
  }
  for (const std::string& act : begun.acts())
    std::cerr << Wrapped(Printable(act), 80) << "\n";
  for (const std::string& notice : begun.notices())
    std::cerr << Wrapped("Warning: " + Printable(notice), 80) << "\n";
  std::cerr << (begun.tournaments().empty()
                    ? "Every entry has played, so nothing is played again.\n"
                    : "It goes on after Ctrl-C. To follow it again, repeat "
                      "this command.\n");
  for (const api::Tournament& about : begun.tournaments())
    RETURN_IF_ERROR(Follow(*client, about.id()));

  api::GetContestRequest ask;
  ask.set_contest(request.contest());
  ASSIGN_OR_RETURN(const auto shown,
                   client->Call<api::GetContestResponse>(ask, kServerPatience));
  for (const api::Tournament& about : begun.tournaments()) {
    if (std::ranges::count(shown.finals(), about.id(), &api::Tournament::id) ==
        0)
      return absl::CancelledError("tournament " + about.id() +
                                  " was cancelled");
  }
  PrintAnswer(arguments, shown, "\n" + ResultsText(shown));
  const std::string name = Printable(request.contest());
  std::cerr << "For the grades: unoref contest grades " << name << " --csv\n";
  if (shown.contest().hidden())
    std::cerr << "Only the staff see the results until: unoref contest publish "
              << name << "\n";
  return kDone;
}

absl::StatusOr<int> DisqualifyTeam(const Arguments& arguments) {
  api::DisqualifyRequest request;
  request.set_team(arguments.Text("team"));
  request.set_why(arguments.Text("why"));
  request.set_undo(arguments.Switch("undo"));
  return CallForAct<api::DisqualifyResponse>(arguments, request);
}

absl::StatusOr<int> PublishResults(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto done,
                   CallContest<api::PublishResultsResponse>(
                       arguments, api::PublishResultsRequest()));
  return PrintAnswer(
      arguments, done,
      "The results are public, and so are the final's replays and its log.");
}

absl::StatusOr<int> PrintGrades(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto all, CallContest<api::GetGradesResponse>(
                                       arguments, api::GetGradesRequest()));
  Json sheet = Json::array();
  std::vector<std::vector<std::string>> rows = {
      {"Rank", "User", "Team", "Elo", "95% interval", "Faults", "Beats"}};
  for (int i = 0; i < all.grades_size(); ++i) {
    const api::Placing& placing = all.grades(i).placing();
    const Json columns = GradeColumns(all, i);
    for (const api::Member& member : all.grades(i).entry().members()) {
      sheet
          .emplace_back(Json{{"user", member.user()},
                             {"name", member.name()},
                             {"email", member.email()}})
          .update(columns);
      if (!placing.rated()) {
        rows.push_back({"-", member.user(), member.team(), "-",
                        StatusOf(all.grades(i)), "", ""});
        continue;
      }
      rows.push_back(
          {absl::StrCat(placing.close_to_previous() ? "~" : "", placing.rank()),
           member.user(), member.team(), Elo(placing.rating()),
           EloInterval(placing.rating_low(), placing.rating_high()),
           WithCommas(placing.faults()),
           absl::StrReplaceAll(absl::StrJoin(placing.beats(), ", "),
                               {{"builtin:", ""}})});
    }
  }
  if (arguments.Switch("json")) {
    std::cout << Dump({{"grades", sheet}}) << "\n";
  } else if (arguments.Switch("csv")) {
    std::cout << Csv(sheet);
  } else {
    PrintTable("rllrrrl", rows);
    std::cout << "\n~ cannot be told apart from the team above. \"Beats\" is "
                 "with 95% confidence.\n";
  }
  return kDone;
}

}  // namespace unoref
