#include "referee/service/server/http_routes.h"

#include "absl/strings/str_join.h"
#include "referee/service/jobs/telemetry.h"
#include "referee/service/server/contest_entries.h"
#include "replay/site/paging.h"
#include "replay/site/routes.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

template <typename Response>
absl::StatusOr<HttpResponse> AsJson(const absl::StatusOr<Response>& response) {
  RETURN_IF_ERROR(ForCaller(response.status()));
  return HttpResponse::Of(ToJson(*response));
}

using Answer = absl::StatusOr<HttpResponse>;

struct WebCall {
  Service& service;
  const Caller& caller;
  const HttpRequest& http;
};

Answer PostAgent(const WebCall& call) {
  api::SubmitAgentRequest request;
  *(call.http.path[1] == "contests" ? request.mutable_contest()
                                    : request.mutable_name()) =
      call.http.path[2];
  request.set_team(call.http.Text("team"));
  request.set_request_id(call.http.Text("request_id"));
  ASSIGN_OR_RETURN(const bool no_wait, call.http.Switch("no_wait"));
  request.set_no_wait(no_wait);
  HttpResponse accepted;
  accepted.take_body = [&service = call.service, caller = call.caller,
                        request](std::string body) mutable {
    request.set_upload(std::move(body));
    const auto response = service.submissions.Submit(
        caller, request, [&] { return !service.stopping; });
    Log("upload", {{"user", caller.name},
                   {"name", response.ok() ? response->submission().name()
                                          : request.name()},
                   {"agent", response.ok() ? response->agent() : ""},
                   {"error", std::string(response.status().message())}});
    return AsJson(response);
  };
  return accepted;
}

Answer GetLogs(const WebCall& call) {
  api::GetLogsRequest request;
  request.set_agent(call.http.path[2]);
  request.set_tournament(call.http.Text("tournament"));
  return AsJson(call.service.agents.Logs(call.caller, request));
}

Answer GetVersions(const WebCall& call) {
  ASSIGN_OR_RETURN(auto request, Paged<api::ListVersionsRequest>(call.http));
  request.set_name(call.http.path[2]);
  return AsJson(call.service.agents.Versions(request));
}

Answer GetAgents(const WebCall& call) {
  ASSIGN_OR_RETURN(const auto request,
                   Paged<api::ListAgentsRequest>(call.http));
  return AsJson(call.service.agents.List(request));
}

Answer GetTournaments(const WebCall& call) {
  ASSIGN_OR_RETURN(auto request, Paged<api::ListTournamentsRequest>(call.http));
  ASSIGN_OR_RETURN(const bool ladder, call.http.Switch("ladder"));
  request.set_agent(call.http.Text("agent"));
  request.set_ladder(ladder);
  return AsJson(call.service.tournaments.List(call.caller, request));
}

Answer GetLadder(const WebCall& call) {
  return AsJson(call.service.ladder.Get(
      call.http.path.size() > 2 ? call.http.path[2] : ""));
}

Answer GetSubmissions(const WebCall& call) {
  ASSIGN_OR_RETURN(auto request, Paged<api::ListSubmissionsRequest>(call.http));
  request.set_agent(call.http.Text("agent"));
  return AsJson(call.service.submissions.List(call.caller, request));
}

Answer GetSubmission(const WebCall& call) {
  api::GetSubmissionRequest request;
  request.set_submission(call.http.path[2]);
  return AsJson(call.service.submissions.Get(call.caller, request));
}

Answer GetServer(const WebCall& call) {
  return AsJson(call.service.agents.Resources());
}

Answer GetContests(const WebCall& call) {
  return AsJson(call.service.contests.List());
}

Answer GetContest(const WebCall& call) {
  return AsJson(call.service.contests.Get(call.caller, call.http.path[2]));
}

Answer GetEntries(const WebCall& call) {
  return AsJson(
      ListEntries(call.service.database, call.caller, call.http.path[2]));
}

// With the contest, the team and the version that the route names.
template <typename Request>
absl::StatusOr<Request> ForVersion(const HttpRequest& http) {
  Request request;
  request.set_contest(http.path[2]);
  request.set_team(http.Text("team"));
  ASSIGN_OR_RETURN(const int version, http.Int("version", 0, kNoBound, 0));
  request.set_version(version);
  return request;
}

Answer PostPick(const WebCall& call) {
  ASSIGN_OR_RETURN(const auto request,
                   ForVersion<api::PickEntryRequest>(call.http));
  return AsJson(PickEntry(call.service.database, call.caller, request));
}

Answer PostPractice(const WebCall& call) {
  ASSIGN_OR_RETURN(auto request,
                   ForVersion<api::StartPracticeRequest>(call.http));
  request.set_request_id(call.http.Text("request_id"));
  request.set_baseline(call.http.Text("baseline"));
  return AsJson(StartPractice(call.service.database, call.service.tournaments,
                              call.caller, request));
}

// The pages, and the routes that `view` has too.
Answer GetSite(const WebCall& call) {
  const auto find = [&](const std::string& id) {
    return call.service.tournaments.Open(call.caller, id);
  };
  return Site{
      {{"service", true}}, find, call.service.reviews, call.caller.name}(
      call.http);
}

struct Route {
  const char* method;  // The call whose access it has.
  Answer (*answer)(const WebCall&);
};

absl::StatusOr<Route> FindRoute(const HttpRequest& http) {
  static const std::map<std::string, Route> kRoutes = {
      {"GET api/agents", {"ListAgents", GetAgents}},
      {"GET api/agents/*", {"ListVersions", GetVersions}},
      {"POST api/agents/*", {"SubmitAgent", PostAgent}},
      {"GET api/agents/*/logs", {"GetLogs", GetLogs}},
      {"GET api/contests", {"ListContests", GetContests}},
      {"GET api/contests/*", {"GetContest", GetContest}},
      {"GET api/contests/*/entries", {"ListEntries", GetEntries}},
      {"POST api/contests/*/entry", {"SubmitAgent", PostAgent}},
      {"GET api/contests/*/ladder", {"GetLadder", GetLadder}},
      {"POST api/contests/*/pick", {"PickEntry", PostPick}},
      {"POST api/contests/*/practice", {"StartPractice", PostPractice}},
      {"GET api/ladder", {"GetLadder", GetLadder}},
      {"GET api/server", {"GetServer", GetServer}},
      {"GET api/submissions", {"ListSubmissions", GetSubmissions}},
      {"GET api/submissions/*", {"GetSubmission", GetSubmission}},
      {"GET api/tournaments", {"ListTournaments", GetTournaments}}};
  std::vector<std::string> parts = http.path;
  if (parts.size() > 2) parts[2] = "*";
  const auto found = kRoutes.find((http.is_post ? "POST " : "GET ") +
                                  absl::StrJoin(parts, "/"));
  if (found != kRoutes.end()) return found->second;
  if (!http.is_post) return Route{"GetTournament", GetSite};
  return absl::UnimplementedError(
      "POST is only for /api/agents/NAME, and a contest's entry, pick and "
      "practice");
}

}  // namespace

absl::StatusOr<HttpResponse> AnswerWeb(Service& service,
                                       const HttpRequest& http) {
  const std::string path = http.is_post ? "" : absl::StrJoin(http.path, "/");
  if (path == "metrics")
    return HttpResponse{"text/plain; version=0.0.4", MetricsText()};
  if (path == "healthz") {
    if (service.healthy && !service.stopping)
      return HttpResponse::Of({{"ok", true}});
    return absl::UnavailableError(
        "the database does not answer, or the server is stopping");
  }
  ASSIGN_OR_RETURN(const Route route, FindRoute(http));
  ASSIGN_OR_RETURN(const Caller caller,
                   service.users.Admit(http.authorization, route.method));
  return route.answer({service, caller, http});
}

}  // namespace unoref
