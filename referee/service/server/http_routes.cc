#include "referee/service/server/http_routes.h"

#include "absl/strings/str_join.h"
#include "referee/service/jobs/telemetry.h"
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
  request.set_name(call.http.path[2]);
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
                   {"name", request.name()},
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
  return AsJson(call.service.tournaments.List(request));
}

Answer GetLadder(const WebCall& call) {
  return AsJson(call.service.ladder.Get());
}

Answer GetSubmissions(const WebCall& call) {
  ASSIGN_OR_RETURN(const auto request,
                   Paged<api::ListSubmissionsRequest>(call.http));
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

// The pages, and the routes that `view` has too.
Answer GetSite(const WebCall& call) {
  const auto find = [&](const std::string& id) {
    return call.service.tournaments.Open(id);
  };
  return Site{{{"service", true}}, find}(call.http);
}

struct Route {
  const char* method;  // The call whose access it has.
  Answer (*answer)(const WebCall&);
};

absl::StatusOr<Route> FindRoute(const HttpRequest& http) {
  std::vector<std::string> parts = http.path;
  if (parts.size() > 2 && (parts[1] == "agents" || parts[1] == "submissions"))
    parts[2] = "*";
  const std::string path = absl::StrJoin(parts, "/");
  if (http.is_post) {
    if (path == "api/agents/*") return Route{"SubmitAgent", PostAgent};
    return absl::UnimplementedError("POST is only for /api/agents/NAME");
  }
  if (path == "api/agents/*/logs") return Route{"GetLogs", GetLogs};
  if (path == "api/agents/*") return Route{"ListVersions", GetVersions};
  if (path == "api/agents") return Route{"ListAgents", GetAgents};
  if (path == "api/tournaments")
    return Route{"ListTournaments", GetTournaments};
  if (path == "api/submissions")
    return Route{"ListSubmissions", GetSubmissions};
  if (path == "api/submissions/*") return Route{"GetSubmission", GetSubmission};
  if (path == "api/server") return Route{"GetServer", GetServer};
  if (path == "api/ladder") return Route{"GetLadder", GetLadder};
  return Route{"GetTournament", GetSite};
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
