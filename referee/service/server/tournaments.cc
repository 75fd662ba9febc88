#include "referee/service/server/tournaments.h"

#include <thread>

#include "referee/play/tournament/names.h"
#include "referee/service/jobs/failures.h"
#include "referee/service/jobs/ladder_results.h"
#include "referee/service/jobs/stored_log.h"
#include "referee/service/jobs/telemetry.h"
#include "referee/service/protocol/messages.h"
#include "referee/service/server/contest_teams.h"
#include "referee/service/server/database_reader.h"
#include "referee/service/server/tournament_request.h"
#include "replay/audit/match_replay.h"
#include "replay/results/summary_text.h"
#include "replay/site/paging.h"
#include "replay/site/tournament_json.h"
#include "storage/ladder.h"

namespace unoref {
namespace {

using Created = api::CreateTournamentResponse;

// How long a call waits for the Director.
constexpr std::chrono::seconds kDirectorsTime(10);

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
    const Purpose& purpose) {
  ASSIGN_OR_RETURN(const std::string id, RequestId(request.request_id()));
  const Caller owner = purpose.team.empty() ? caller : Caller{purpose.team};
  if (auto found = database_.Fetch(Repeat, owner, id);
      !absl::IsNotFound(found.status()))
    return found;

  std::vector<std::string> notices;
  ASSIGN_OR_RETURN(const auto plan,
                   ReadRequest(caller, request, agents_, policy_, notices));
  const stored::Header& header = plan->header;
  const auto is_address = [](const stored::Agent& agent) {
    return NeedsOwnWorker(agent) && agent.version() == 0;
  };
  if (!policy_.plays_matches &&
      std::ranges::any_of(header.agents(), is_address))
    return BadInput(
        "this server has --no-worker, so it cannot reach an address");
  Created response = Settled(*plan);
  response.mutable_notices()->Add(notices.begin(), notices.end());
  if (!request.secret().empty()) {
    ASSIGN_OR_RETURN(
        *response.mutable_secret_used_in(),
        database_.Fetch(storage::FindCommitment, response.commitment()));
  }
  if (request.dry_run()) return response;
  ASSIGN_OR_RETURN(storage::NewTournament draft, DraftTournament(*plan));
  draft.request_id = id;
  draft.about.set_owner(owner.name);
  draft.about.set_origin(purpose.origin);
  draft.about.set_contest(purpose.contest);
  const auto added =
      database_.Fetch([&](Transaction& t) -> absl::StatusOr<api::Tournament> {
        RETURN_IF_ERROR(policy_.limits.Check(
            t, owner, std::ssize(draft.run_file), draft.about.size()));
        ASSIGN_OR_RETURN(api::Tournament about,
                         storage::AddTournament(t, draft));
        RETURN_IF_ERROR(storage::AddTask(t, about.id(), notices));
        for (const stored::Agent& agent : header.agents()) {
          if (purpose.origin != api::Tournament::ORIGIN_LADDER ||
              agent.version() == 0)
            continue;
          RETURN_IF_ERROR(storage::CountEntered(
              t,
              LadderSettings(purpose.contest, plan->setup.options,
                             plan->schedule().seats()),
              agent.spec(), about.size()));
        }
        return about;
      });
  if (absl::IsAlreadyExists(added.status()))
    return database_.Fetch(Repeat, owner, id);
  ASSIGN_OR_RETURN(*response.mutable_tournament(), added);
  Log("created", {{"tournament", added->id()},
                  {"owner", owner.name},
                  {"matches", added->size()}});
  board_.tasks_changed.Notify();
  return response;
}

absl::StatusOr<api::CancelTournamentResponse> Tournaments::Cancel(
    const Caller& caller, const api::CancelTournamentRequest& request) {
  ASSIGN_OR_RETURN(const api::Tournament about,
                   Find(caller, request.tournament()));
  RETURN_IF_ERROR(caller.MustOwn(about.owner(), "tournament " + about.id()));
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(auto task, storage::FindTask(t, about.id()));
    ASSIGN_OR_RETURN(task, storage::LockTask(t, task ? task->id : 0));
    if (!task) return absl::OkStatus();
    if (about.origin() >= api::Tournament::ORIGIN_FINAL && !task->cancelled)
      RETURN_IF_ERROR(WithdrawFinal(t, caller, about));
    RETURN_IF_ERROR(CancelTask(t, *task));
    return storage::UpdateTask(t, *task);
  }));
  board_.tasks_changed.Notify();
  api::CancelTournamentResponse response;
  for (const auto deadline = std::chrono::steady_clock::now() + kDirectorsTime;
       std::chrono::steady_clock::now() < deadline;) {
    const int64_t seen = board_.task_ended.count();
    ASSIGN_OR_RETURN(*response.mutable_tournament(), Find(caller, about.id()));
    if (response.tournament().state() != api::Tournament::STATE_RUNNING)
      return response;
    board_.task_ended.Await(seen, std::chrono::milliseconds(100));
  }
  return absl::UnavailableError(
      "its matches have stopped, and its results are still being counted");
}

absl::StatusOr<api::ListTournamentsResponse> Tournaments::List(
    const Caller& caller, const api::ListTournamentsRequest& request) {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int before,
                   PageNumber(request.page_token(), kNoBound));
  ASSIGN_OR_RETURN(const auto found,
                   database_.Fetch(storage::ListTournaments, request.agent(),
                                   request.ladder(), before, size));
  api::ListTournamentsResponse response;
  for (const api::Tournament& about : found) {
    if (caller.MaySee(about)) ShowPlace(*response.add_tournaments() = about);
  }
  if (std::ssize(found) == size)
    response.set_next_page_token(found.back().id());
  return response;
}

absl::StatusOr<api::GetTournamentResponse> Tournaments::Get(
    const Caller& caller, const api::GetTournamentRequest& request) {
  ASSIGN_OR_RETURN(const api::Tournament about,
                   Find(caller, request.tournament()));
  ASSIGN_OR_RETURN(const Report report, Results(about.id()));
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
    const Caller& caller, const api::WatchTournamentRequest& request,
    absl::FunctionRef<bool(const api::WatchTournamentResponse&)> send) {
  size_t told = 0;
  const std::string& id = request.tournament();
  for (int wait_ms = 10;; wait_ms = std::min(wait_ms + wait_ms / 2, 500)) {
    const int64_t seen = board_.task_ended.count();
    api::WatchTournamentResponse response;
    ASSIGN_OR_RETURN(const auto task, database_.Fetch(storage::FindTask, id));
    ASSIGN_OR_RETURN(*response.mutable_tournament(), Find(caller, id));
    const bool running =
        response.tournament().state() == api::Tournament::STATE_RUNNING;
    std::vector<std::string> notices =
        task ? task->notices : std::vector<std::string>();
    if (running && task && !task->damage.empty())
      return absl::DataLossError(task->damage);
    if (!running) {
      ASSIGN_OR_RETURN(const Report last, Results(id));
      notices.assign(last.notices().begin(), last.notices().end());
    }
    for (; told < notices.size(); ++told) response.add_notices(notices[told]);
    if (!send(response))
      return absl::UnavailableError("the server is stopping");
    if (!running) return absl::OkStatus();
    board_.task_ended.Await(seen, std::chrono::milliseconds(wait_ms));
  }
}

absl::StatusOr<api::ListMatchesResponse> Tournaments::Matches(
    const Caller& caller, const api::ListMatchesRequest& request) {
  ASSIGN_OR_RETURN(const auto reader, Open(caller, request.tournament()));
  return ListMatches(*reader, request);
}

absl::StatusOr<api::ListEventsResponse> Tournaments::Events(
    const Caller& caller, const api::ListEventsRequest& request) {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int after, PageNumber(request.page_token(), 0));
  if (request.match() < 1) return NoSuchMatch(request.match());
  ASSIGN_OR_RETURN(const auto reader, Open(caller, request.tournament()));
  ASSIGN_OR_RETURN(const auto folder, reader->FolderOf(request.match()));
  EventPage page(after, size);
  RETURN_IF_ERROR(
      ReplayMatch(*folder, reader->plan(), request.match(), &page).status());
  return std::move(page.response);
}

absl::StatusOr<std::shared_ptr<TournamentReader>> Tournaments::Open(
    const Caller& caller, const std::string& id) {
  RETURN_IF_ERROR(Find(caller, id).status());
  return OpenDatabaseReader(
      database_, id,
      [this, caller, id](const Plan& plan) -> absl::StatusOr<Json> {
        ASSIGN_OR_RETURN(const api::Tournament about, Find(caller, id));
        ASSIGN_OR_RETURN(const Report report, Results(id));
        Json json = ToJson(about);
        json.update(TournamentJson(plan, report));
        json["finished"] = std::max(about.finished(), report.finished());
        json["notices"] = report.notices();
        return json;
      });
}

absl::StatusOr<api::Tournament> Tournaments::Find(const Caller& caller,
                                                  const std::string& id) const {
  ASSIGN_OR_RETURN(api::Tournament about,
                   database_.Fetch(storage::FindTournament, id));
  RETURN_IF_ERROR(caller.MustSee(about));
  ShowPlace(about);
  return about;
}

void Tournaments::ShowPlace(api::Tournament& about) const {
  if (about.state() == api::Tournament::STATE_RUNNING)
    dispatcher_.ShowPlace(about.id(), about);
}

absl::StatusOr<Report> Tournaments::Results(const std::string& id) const {
  for (const auto deadline = std::chrono::steady_clock::now() + kDirectorsTime;
       std::chrono::steady_clock::now() < deadline;
       std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    ASSIGN_OR_RETURN(const auto task, database_.Fetch(storage::FindTask, id));
    if (task && !task->damage.empty()) return absl::DataLossError(task->damage);
    ASSIGN_OR_RETURN(std::optional<Report> report, LoadReport(database_, id));
    if (!report) continue;
    if (task)
      report->mutable_notices()->Assign(task->notices.begin(),
                                        task->notices.end());
    return *std::move(report);
  }
  return absl::UnavailableError(
      "its results are still being counted; try again");
}

}  // namespace unoref
