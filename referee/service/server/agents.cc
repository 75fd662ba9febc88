#include "referee/service/server/agents.h"

#include <algorithm>

#include "referee/agents/sandbox/caps.h"
#include "referee/game/bots/bots.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/platform/text/unicode.h"
#include "referee/play/tournament/names.h"
#include "replay/site/paging.h"
#include "storage/outputs.h"
#include "storage/submissions.h"
#include "storage/teams.h"

namespace unoref {

namespace {

absl::Status MustOwn(const Caller& caller, const storage::Version& version) {
  return caller.MustOwn(version.about.owner(),
                        "the agent " + Quoted(version.about.name()));
}

api::Version About(const storage::Version& version,
                   const absl::Status& workers) {
  api::Version about = version.about;
  about.set_available(Agents::CheckAvailable(version, workers).ok());
  return about;
}

}  // namespace

absl::Status ClaimName(Transaction& t, const Caller& caller,
                       const std::string& name) {
  RETURN_IF_ERROR(CheckAgentName(name));
  if (name == "." || name == "..")
    return BadInput("no address could name an agent ", Quoted(name));
  ASSIGN_OR_RETURN(const std::string owner, storage::LockName(t, name));
  if (!owner.empty())
    RETURN_IF_ERROR(caller.MustOwn(owner, "the agent " + Quoted(name)));
  if (const std::string contest = storage::ContestOf(owner); !contest.empty()) {
    return BadInput(Quoted(name),
                    " is a team's entry, and gets versions only from: unoref "
                    "submit --contest ",
                    contest);
  }
  if (!owner.empty() || caller.administrator()) return absl::OkStatus();
  if (FindBot(name).ok())
    return BadInput(Quoted(name),
                    " is a built-in bot's name; choose another with --name");
  ASSIGN_OR_RETURN(const UserIndex users, UserIndex::Load(t));
  const api::User* namesake = users.Find(name);
  if (namesake == nullptr || Folded(name) == Folded(caller.name))
    return absl::OkStatus();
  return absl::PermissionDeniedError(
      Quoted(name) + " is another user's name; choose another with --name");
}

absl::StatusOr<storage::Version> Agents::Lend(const Caller& caller,
                                              const std::string& name) const {
  return database_.Fetch(
      [&](Transaction& t) -> absl::StatusOr<storage::Version> {
        RETURN_IF_ERROR(ClaimName(t, caller, name));
        auto latest = storage::FindVersion(t, name, 0);
        if (latest.ok() ? latest->about.lent()
                        : !absl::IsNotFound(latest.status()))
          return latest;
        RETURN_IF_ERROR(policy_.limits.CountUpload(t, caller));
        return storage::AddVersion(t, {name, caller.name});
      });
}

absl::StatusOr<api::ListAgentsResponse> Agents::List(
    const api::ListAgentsRequest& request) const {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(
      const auto versions,
      database_.Fetch(storage::ListAgents, request.page_token(), size));
  const absl::Status workers = CheckWorkers();
  api::ListAgentsResponse response;
  for (const storage::Version& version : versions)
    *response.add_agents() = About(version, workers);
  if (std::ssize(versions) == size)
    response.set_next_page_token(versions.back().about.name());
  return response;
}

absl::StatusOr<api::ListVersionsResponse> Agents::Versions(
    const api::ListVersionsRequest& request) const {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int before,
                   PageNumber(request.page_token(), kNoBound));
  ASSIGN_OR_RETURN(const storage::Version latest, Find(request.name()));
  ASSIGN_OR_RETURN(const auto versions,
                   database_.Fetch(storage::ListVersions, latest.about.name(),
                                   before, size));
  const absl::Status workers = CheckWorkers();
  api::ListVersionsResponse response;
  for (const storage::Version& version : versions)
    *response.add_versions() = About(version, workers);
  if (std::ssize(versions) == size && versions.back().about.version() > 1) {
    response.set_next_page_token(absl::StrCat(versions.back().about.version()));
  }
  return response;
}

absl::StatusOr<api::GetLogsResponse> Agents::Logs(
    const Caller& caller, const api::GetLogsRequest& request) const {
  ASSIGN_OR_RETURN(const storage::Version version, Find(request.agent()));
  RETURN_IF_ERROR(MustOwn(caller, version));
  return database_.Fetch(
      storage::ReadLogs, version, request.tournament(),
      caller.IsStaffOf(storage::ContestOf(version.about.owner())));
}

absl::StatusOr<api::DownloadAgentResponse> Agents::Download(
    const Caller& caller, const api::DownloadAgentRequest& request) const {
  api::DownloadAgentResponse response;
  if (!request.submission().empty()) {
    if (!caller.worker && !caller.administrator())
      return absl::PermissionDeniedError(
          "only a worker may fetch a submission");
    ASSIGN_OR_RETURN(
        *response.mutable_upload(),
        database_.Fetch(storage::ReadSubmittedUpload, request.submission()));
    return response;
  }
  ASSIGN_OR_RETURN(const storage::Version version, Find(request.agent()));
  if (!caller.worker) RETURN_IF_ERROR(MustOwn(caller, version));
  ASSIGN_OR_RETURN(*response.mutable_upload(),
                   database_.Fetch(storage::ReadUpload, version));
  return response;
}

absl::StatusOr<storage::Version> Agents::Find(const std::string& spec) const {
  const size_t at = spec.find('@');
  const std::string name = spec.substr(0, at);
  RETURN_IF_ERROR(CheckAgentName(name));
  ASSIGN_OR_RETURN(const int number,
                   at == std::string::npos
                       ? 0
                       : At("the version of " + name,
                            ParseInt(spec.substr(at + 1), 1, kNoBound)));
  return database_.Fetch([&](Transaction& t)
                             -> absl::StatusOr<storage::Version> {
    ASSIGN_OR_RETURN(storage::Version version,
                     storage::FindVersion(t, name, number));
    const std::string& owner = version.about.owner();
    if (number != 0 || storage::ContestOf(owner).empty()) return version;
    ASSIGN_OR_RETURN(const auto teams,
                     storage::ListTeams(t, storage::ContestOf(owner), owner));
    return storage::FindVersion(t, name, teams.empty() ? 0 : teams[0].version);
  });
}

absl::StatusOr<std::vector<storage::Version>> Agents::Latest() const {
  ASSIGN_OR_RETURN(auto versions,
                   database_.Fetch(storage::ListAgents, "", kNoBound));
  std::erase_if(versions, [](const storage::Version& version) {
    return !storage::ContestOf(version.about.owner()).empty();
  });
  return versions;
}

absl::StatusOr<std::vector<storage::Version>> Agents::Submitted() const {
  return database_.Fetch(storage::ListSubmitted);
}

absl::StatusOr<api::GetServerResponse> Agents::Resources() const {
  ASSIGN_OR_RETURN(const auto runtimes, database_.Fetch(storage::ListRuntimes));
  const Caps caps = Caps::Of(policy_.bot_mebibytes, policy_.bot_cores);
  api::GetServerResponse response;
  response.set_bot_size_mib(policy_.upload_mebibytes);
  response.set_bot_memory_mib(caps.mebibytes);
  response.set_bot_cores(caps.cores);
  for (const std::string& name : runtimes) {
    if (!name.empty()) response.add_runtimes(name);
  }
  return response;
}

absl::Status Agents::CheckWorkers() const {
  if (sandbox_.ok()) return sandbox_;
  ASSIGN_OR_RETURN(const auto runtimes, database_.Fetch(storage::ListRuntimes));
  return std::ranges::count(runtimes, "") > 0 ? absl::OkStatus() : sandbox_;
}

absl::Status Agents::CheckAvailable(const storage::Version& version,
                                    const absl::Status& workers) {
  if (!version.about.lent()) return workers;
  if (!version.server.empty()) return absl::OkStatus();
  return BadInput(version.spec(),
                  " is not connected; its owner lends it with unoref connect");
}

}  // namespace unoref
