#include "referee/service/server/tournaments.h"

#include <thread>

#include "referee/play/log/memory_folder.h"
#include "referee/play/tournament/names.h"
#include "referee/service/protocol/messages.h"
#include "referee/service/server/database_reader.h"
#include "referee/service/server/telemetry.h"
#include "referee/service/server/tournament_request.h"
#include "replay/audit/match_replay.h"
#include "replay/results/summary_text.h"
#include "replay/site/paging.h"

namespace unoref {
namespace {

using Created = api::CreateTournamentResponse;

Created Settled(const Plan& plan) {
  Created response;
  *response.mutable_header() = plan.header;
  response.mutable_header()->clear_secret();
  response.set_commitment(ToHex(plan.commitment));
  return response;
}

absl::StatusOr<Created> Repeat(Transaction& t, const Caller& caller,
                               const std::string& request_id) {
  ASSIGN_OR_RETURN(const api::Tournament about,
                   storage::FindRequest(t, caller.name, request_id));
  ASSIGN_OR_RETURN(const RunState state, LoadRun(t, about.id()));
  Created response = Settled(*state.plan);
  *response.mutable_tournament() = about;
  return response;
}

absl::StatusOr<storage::NewTournament> Draft(const Plan& plan) {
  MemoryFolder folder(kRunFile, "");
  RETURN_IF_ERROR(RunFile::Create(folder, plan.header).status());
  storage::NewTournament draft = {
      .about = {}, .request_id = "", .run_file = folder.bytes(kRunFile)};
  draft.about.set_title(TitleOf(plan));
  draft.about.set_size(Tournament(plan).size());
  for (const stored::Agent& agent : plan.header.agents()) {
    if (agent.version() > 0) draft.entrants.push_back(HostedName(agent));
  }
  return draft;
}

class EventPage final : public TableObserver {
 public:
  EventPage(int after, int size) : after_(after), last_(after + size) {}

  void OnEvent(const Table& table, const Event& event) override {
    if (table.event_count() > last_) {
      response.set_next_page_token(absl::StrCat(last_));
    } else if (table.event_count() > after_) {
      ToWire(event, *response.add_events());
    }
  }

  api::ListEventsResponse response;

 private:
  int after_;
  int last_;
};

}  // namespace

absl::StatusOr<Created> Tournaments::Create(
    const Caller& caller, const api::CreateTournamentRequest& request,
    api::Tournament::Origin origin) {
  ASSIGN_OR_RETURN(const std::string id, RequestId(request.request_id()));

  if (auto found = database_.Fetch(Repeat, caller, id);
      !absl::IsNotFound(found.status()))
    return found;
  ASSIGN_OR_RETURN(const RunSettings settings,
                   ReadRequest(caller, request, agents_));
  const stored::Header header = MakeHeader(settings);
  ASSIGN_OR_RETURN(const auto plan, Plan::Make(header));
  if (!has_worker_ && std::ranges::any_of(header.agents(), NeedsOwnWorker)) {
    return BadInput(
        "this server has --no-worker, so it cannot reach an address or a "
        "connected agent");
  }
  Created response = Settled(*plan);
  if (request.dry_run()) return response;
  ASSIGN_OR_RETURN(storage::NewTournament draft, Draft(*plan));
  draft.request_id = id;
  draft.about.set_owner(caller.name);
  draft.about.set_origin(origin);
  const auto added =
      database_.Fetch([&](Transaction& t) -> absl::StatusOr<api::Tournament> {
        RETURN_IF_ERROR(limits_.Check(t, caller, std::ssize(draft.run_file),
                                      draft.about.size()));
        return storage::AddTournament(t, draft);
      });
  if (absl::IsAlreadyExists(added.status()))
    return database_.Fetch(Repeat, caller, id);
  ASSIGN_OR_RETURN(*response.mutable_tournament(), added);
  Log("created", {{"tournament", added->id()},
                  {"owner", caller.name},
                  {"matches", added->size()}});
  scheduler_.Refresh().IgnoreError();  // The server does it again soon.
  return response;
}

absl::StatusOr<api::CancelTournamentResponse> Tournaments::Cancel(
    const Caller& caller, const api::CancelTournamentRequest& request) {
  ASSIGN_OR_RETURN(
      const api::Tournament about,
      database_.Fetch(storage::FindTournament, request.tournament()));
  RETURN_IF_ERROR(caller.MustOwn(about.owner(), "tournament " + about.id()));
  if (about.state() == api::Tournament::STATE_RUNNING) {
    RETURN_IF_ERROR(scheduler_.Cancel(about));
  }
  api::CancelTournamentResponse response;
  ASSIGN_OR_RETURN(
      *response.mutable_tournament(),
      database_.Fetch(storage::FindTournament, request.tournament()));
  return response;
}

absl::StatusOr<api::ListTournamentsResponse> Tournaments::List(
    const api::ListTournamentsRequest& request) {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int before,
                   PageNumber(request.page_token(), kNoBound));
  ASSIGN_OR_RETURN(const auto found,
                   database_.Fetch(storage::ListTournaments, request.agent(),
                                   request.ladder(), before, size));
  api::ListTournamentsResponse response;
  response.mutable_tournaments()->Add(found.begin(), found.end());
  if (std::ssize(found) == size)
    response.set_next_page_token(found.back().id());
  return response;
}

absl::StatusOr<api::GetTournamentResponse> Tournaments::Get(
    const api::GetTournamentRequest& request) {
  ASSIGN_OR_RETURN(
      const api::Tournament about,
      database_.Fetch(storage::FindTournament, request.tournament()));
  ASSIGN_OR_RETURN(const Report report, scheduler_.Results(about.id()));
  api::GetTournamentResponse response;
  *response.mutable_tournament() = about;
  *response.mutable_notices() = report.notices();
  // It has none if even its run file is damaged.
  if (!report.has_summary()) return response;
  *response.mutable_summary() = report.summary();
  response.set_text(SummaryText(report));
  return response;
}

absl::Status Tournaments::Watch(
    const api::WatchTournamentRequest& request,
    absl::FunctionRef<bool(const api::WatchTournamentResponse&)> send) {
  size_t told = 0;
  for (int wait_ms = 10;; wait_ms = std::min(wait_ms + 10, 250)) {
    api::WatchTournamentResponse response;
    ASSIGN_OR_RETURN(
        *response.mutable_tournament(),
        database_.Fetch(storage::FindTournament, request.tournament()));
    const bool running =
        response.tournament().state() == api::Tournament::STATE_RUNNING;
    ASSIGN_OR_RETURN(const auto notices,
                     scheduler_.Notices(request.tournament()));
    for (; told < notices.size(); ++told) response.add_notices(notices[told]);
    if (!send(response))
      return absl::UnavailableError("the server is stopping");
    if (!running) return absl::OkStatus();
    std::this_thread::sleep_for(std::chrono::milliseconds(wait_ms));
  }
}

absl::StatusOr<api::ListMatchesResponse> Tournaments::Matches(
    const api::ListMatchesRequest& request) {
  ASSIGN_OR_RETURN(const auto reader, OpenDatabaseReader(database_, scheduler_,
                                                         request.tournament()));
  return ListMatches(*reader, request);
}

absl::StatusOr<api::ListEventsResponse> Tournaments::Events(
    const api::ListEventsRequest& request) {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int after, PageNumber(request.page_token(), 0));
  if (request.match() < 1) return NoSuchMatch(request.match());
  ASSIGN_OR_RETURN(const auto reader, OpenDatabaseReader(database_, scheduler_,
                                                         request.tournament()));
  ASSIGN_OR_RETURN(const auto folder, reader->FolderOf(request.match()));
  EventPage page(after, size);
  RETURN_IF_ERROR(
      ReplayMatch(*folder, reader->plan(), request.match(), &page).status());
  return std::move(page.response);
}

}  // namespace unoref
