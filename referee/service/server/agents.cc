#include "referee/service/server/agents.h"

#include "absl/strings/str_replace.h"
#include "referee/check/check.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/play/tournament/names.h"
#include "referee/play/tournament/run_settings.h"
#include "referee/service/protocol/messages.h"
#include "replay/site/paging.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;
using Submitted = api::SubmitAgentResponse;

Submitted Verdict(Submitted::Verdict verdict, absl::string_view output) {
  Submitted response;
  response.set_verdict(verdict);
  response.set_output(PrintableLines(output));
  return response;
}

// The agent's own failure is a verdict, and any other is an error.
absl::StatusOr<Submitted> Broken(const absl::Status& failure) {
  if (!absl::IsInvalidArgument(failure)) return failure;
  return Verdict(
      Submitted::VERDICT_BROKEN,
      // Nobody can give that flag here.
      absl::StrReplaceAll(failure.message(), {{" (--start-time)", ""}}) + "\n");
}

absl::StatusOr<Submitted> Accepted(Transaction& t,
                                   const storage::Version& version) {
  ASSIGN_OR_RETURN(const api::GetLogsResponse logs,
                   storage::ReadLogs(t, version));
  Submitted response =
      Verdict(Submitted::VERDICT_ACCEPTED, logs.build_output());
  response.set_agent(version.spec());
  return response;
}

absl::Status MustOwn(const Caller& caller, const storage::Version& version) {
  return caller.MustOwn(version.about.owner(),
                        "the agent " + Quoted(version.about.name()));
}

// Its latest version, or nothing if the name is free.
absl::StatusOr<std::optional<storage::Version>> Claim(Transaction& t,
                                                      const Caller& caller,
                                                      const std::string& name) {
  RETURN_IF_ERROR(CheckAgentName(name));
  if (name == "." || name == "..")
    return BadInput("no address could name an agent ", Quoted(name));
  absl::StatusOr<storage::Version> latest = storage::FindVersion(t, name, 0);
  if (absl::IsNotFound(latest.status())) return std::nullopt;
  RETURN_IF_ERROR(latest.status());
  RETURN_IF_ERROR(MustOwn(caller, *latest));
  return *std::move(latest);
}

absl::StatusOr<storage::Version> AddOwn(Transaction& t, const Caller& caller,
                                        const storage::NewVersion& version) {
  ASSIGN_OR_RETURN(storage::Version added, storage::AddVersion(t, version));
  // Somebody may have taken the name meanwhile.
  RETURN_IF_ERROR(MustOwn(caller, added));
  return added;
}

}  // namespace

Agents::Agents(Database& database, BuildCache& cache,
               const LentAgents& lent_agents, const Limits& limits,
               absl::Status sandbox)
    : database_(database),
      cache_(cache),
      lent_agents_(lent_agents),
      limits_(limits),
      sandbox_(std::move(sandbox)),
      builds_(std::max(CoreCount() / 2, 2)) {}

absl::StatusOr<Submitted> Agents::Submit(
    const Caller& caller, const api::SubmitAgentRequest& request) {
  RETURN_IF_ERROR(sandbox_);
  const std::string& name = request.name();
  ASSIGN_OR_RETURN(const std::string id, RequestId(request.request_id()));
  const auto repeat = [&](Transaction& t) -> absl::StatusOr<Submitted> {
    RETURN_IF_ERROR(Claim(t, caller, name).status());
    const auto earlier = storage::FindSubmission(t, name, id);
    if (earlier.ok()) return Accepted(t, *earlier);
    RETURN_IF_ERROR(limits_.Check(t, caller, std::ssize(request.upload()), 0));
    return earlier.status();
  };
  if (auto found = database_.Fetch(repeat); !absl::IsNotFound(found.status()))
    return found;
  RETURN_IF_ERROR(CountUpload(caller));
  const auto held =
      builds_.Await(caller.administrator() ? "@" + name : caller.name);
  if (auto found = database_.Fetch(repeat); !absl::IsNotFound(found.status()))
    return found;

  const std::string hash = HashUpload(request.upload());
  const auto built = cache_.Get(name, hash, [&] { return request.upload(); });
  if (!built.ok()) return Broken(built.status());
  absl::StatusOr<Submitted> response =
      Examine(caller, {name, caller.name, id, hash, request.upload()}, *built);
  if (built->fresh && (!response.ok() || response->agent().empty()))
    cache_.Remove(name, hash);
  return response;
}

absl::StatusOr<Submitted> Agents::Examine(
    const Caller& caller, storage::NewVersion version,
    const BuildCache::Built& built) const {
  const auto report =
      CheckAgent(built.spec, kDefaultTiming, [](absl::string_view, bool) {});
  if (!report.ok()) return Broken(report.status());
  const std::string output =
      built.output.empty() ? report->text.substr(1)
                           : absl::StrCat("The build printed:", built.output,
                                          "\n", report->text);
  if (!report->ok) return Verdict(Submitted::VERDICT_FAILED_CHECK, output);
  version.build_output = output;
  return database_.Fetch([&](Transaction& t) -> absl::StatusOr<Submitted> {
    RETURN_IF_ERROR(limits_.Check(t, caller, std::ssize(version.upload), 0));
    ASSIGN_OR_RETURN(const storage::Version added, AddOwn(t, caller, version));
    return Accepted(t, added);
  });
}

absl::StatusOr<storage::Version> Agents::Lend(const Caller& caller,
                                              const std::string& name) {
  return database_.Fetch(
      [&](Transaction& t) -> absl::StatusOr<storage::Version> {
        ASSIGN_OR_RETURN(const auto latest, Claim(t, caller, name));
        if (latest && latest->about.lent()) return *latest;
        RETURN_IF_ERROR(CountUpload(caller));
        return AddOwn(t, caller, {name, caller.name, RandomId()});
      });
}

absl::Status Agents::CountUpload(const Caller& caller) {
  if (caller.administrator()) return absl::OkStatus();
  const MutexLock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  auto& times = uploads_[caller.name];
  while (!times.empty() && now - times.front() > 1h) times.pop_front();
  if (std::ssize(times) >= limits_.uploads_an_hour) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a user may upload ", Count(limits_.uploads_an_hour, "time"),
        " an hour; try again later, and run `unoref check` on your own machine "
        "first"));
  }
  times.push_back(now);
  return absl::OkStatus();
}

absl::StatusOr<api::ListAgentsResponse> Agents::List(
    const api::ListAgentsRequest& request) const {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(
      const auto versions,
      database_.Fetch(storage::ListAgents, request.page_token(), size));
  api::ListAgentsResponse response;
  for (const storage::Version& version : versions)
    *response.add_agents() = About(version);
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
  api::ListVersionsResponse response;
  for (const storage::Version& version : versions)
    *response.add_versions() = About(version);
  if (!versions.empty() && versions.back().about.version() > 1) {
    response.set_next_page_token(absl::StrCat(versions.back().about.version()));
  }
  return response;
}

absl::StatusOr<api::GetLogsResponse> Agents::Logs(
    const Caller& caller, const api::GetLogsRequest& request) const {
  ASSIGN_OR_RETURN(const storage::Version version, Find(request.agent()));
  RETURN_IF_ERROR(MustOwn(caller, version));
  return database_.Fetch(storage::ReadLogs, version);
}

absl::StatusOr<api::DownloadAgentResponse> Agents::Download(
    const Caller& caller, const api::DownloadAgentRequest& request) const {
  ASSIGN_OR_RETURN(const storage::Version version, Find(request.agent()));
  if (!caller.worker) RETURN_IF_ERROR(MustOwn(caller, version));
  api::DownloadAgentResponse response;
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
  return database_.Fetch(storage::FindVersion, name, number);
}

absl::StatusOr<std::vector<storage::Version>> Agents::Latest() const {
  return database_.Fetch(storage::ListAgents, "", kNoBound);
}

absl::Status Agents::CheckAvailable(const storage::Version& version) const {
  if (!version.about.lent()) return sandbox_;
  if (lent_agents_.Has(version.spec())) return absl::OkStatus();
  return BadInput(version.spec(),
                  " is not connected; its owner lends it with unoref connect");
}

api::Version Agents::About(const storage::Version& version) const {
  api::Version about = version.about;
  about.set_available(CheckAvailable(version).ok());
  return about;
}

}  // namespace unoref
