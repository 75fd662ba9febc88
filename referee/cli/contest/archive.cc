// Copying all of a contest to a folder.

#include <set>

#include "referee/cli/contest/verbs.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/local/summary.h"
#include "referee/platform/system/files.h"

namespace unoref {

namespace {

namespace fs = std::filesystem;

// Its source, and what it printed when it was built and in each of the finals.
absl::Status ExportEntry(Client& client, const std::string& agent,
                         const api::GetContestResponse& contest,
                         const fs::path& folder) {
  RETURN_IF_ERROR(DownloadTo(client, agent, folder / "source"));
  api::GetLogsRequest request;
  request.set_agent(agent);
  ASSIGN_OR_RETURN(const auto kept, client.Call<api::GetLogsResponse>(request));
  RETURN_IF_ERROR(WriteWholeFile(folder / "build.txt", kept.build_output()));
  for (const api::Tournament& about : contest.finals()) {
    if (std::ranges::count(kept.tournaments(), about.id(),
                           &api::Tournament::id) == 0)
      continue;
    request.set_tournament(about.id());
    ASSIGN_OR_RETURN(const auto logs,
                     client.Call<api::GetLogsResponse>(request));
    RETURN_IF_ERROR(WriteWholeFile(
        folder / ("tournament-" + about.id() + ".txt"), logs.run_output()));
  }
  return absl::OkStatus();
}

// What a server says becomes the name of a file.
absl::Status CheckFileName(const std::string& name) {
  if (!name.empty() && name[0] != '.' && !absl::StrContains(name, '/'))
    return absl::OkStatus();
  return BadInput("the server sent the name ", Quoted(name));
}

}  // namespace

absl::StatusOr<int> ExportContest(const Arguments& arguments) {
  ASSIGN_OR_RETURN(auto contest, CallContest<api::GetContestResponse>(
                                     arguments, api::GetContestRequest()));
  ASSIGN_OR_RETURN(const auto teams, CallContest<api::ListEntriesResponse>(
                                         arguments, api::ListEntriesRequest()));
  if (contest.contest().state() < api::Contest::STATE_PLAYED)
    return BadInput(
        "the final is not over; to play or follow it: unoref contest final ",
        Printable(arguments.Text("contest")));
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  const fs::path folder =
      arguments.Has("out") ? arguments.Text("out") : arguments.Text("contest");
  for (const api::Tournament& about : contest.finals()) {
    RETURN_IF_ERROR(CheckFileName(about.id()));
    const bool late = about.origin() == api::Tournament::ORIGIN_LATE_ENTRY;
    RETURN_IF_ERROR(ExportTo(*client, about.id(),
                             late ? folder / "late" / about.id() : folder)
                        .status());
  }
  Json listed = Json::array();
  for (const api::Entry& entry : teams.entries()) {
    std::set<std::string> versions(entry.played().begin(),
                                   entry.played().end());
    versions.insert(entry.agent());
    for (const std::string& agent : versions) {
      RETURN_IF_ERROR(CheckFileName(agent));
      RETURN_IF_ERROR(At(agent, ExportEntry(*client, agent, contest,
                                            folder / "entries" / agent)));
      listed.push_back(
          {{"team", entry.team()},
           {"agent", agent},
           {"counts", agent == entry.frozen() && entry.disqualified().empty()},
           {"disqualified", entry.disqualified()}});
    }
  }
  RETURN_IF_ERROR(WriteWholeFile(folder / "entries.csv", Csv(listed)));
  RETURN_IF_ERROR(
      WriteWholeFile(folder / "history.csv", Csv(ToJson(contest)["history"])));
  contest.set_role(contest.ROLE_VISITOR);
  contest.clear_user();
  contest.clear_history();
  RETURN_IF_ERROR(
      WriteWholeFile(folder / "contest.json", Dump(ToJson(contest)) + "\n"));
  if (arguments.Switch("json")) {
    std::cout << Dump({{"folder", folder.string()},
                       {"tournaments", contest.finals_size()},
                       {"entries", listed}})
              << "\n";
    return kDone;
  }
  const std::string path = Printable(ShellWord(folder.string()));
  std::cout << path << " has " << Count(contest.finals_size(), "log")
            << ", the source and output of "
            << Count(teams.entries_size(), "team") << ", and the history.\n";
  std::cerr << "To check it:    unoref verify " << path
            << "\nTo publish it:  unoref site " << path << " --out FOLDER\n";
  return kDone;
}

}  // namespace unoref
