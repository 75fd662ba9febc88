#include "referee/server/web.h"

#include "absl/strings/str_join.h"
#include "referee/server/stored_archive.h"
#include "referee/server/telemetry.h"
#include "replay/json.h"
#include "replay/site/paging.h"
#include "replay/site/routes.h"

namespace unoref {
namespace {

template <typename Response>
absl::StatusOr<HttpResponse> AsJson(const absl::StatusOr<Response>& response) {
  RETURN_IF_ERROR(ForCaller(response.status()));
  return HttpResponse::Of(ToJson(*response));
}

absl::StatusOr<HttpResponse> Submit(Service& service, const HttpRequest& http) {
  ASSIGN_OR_RETURN(const Caller caller,
                   service.users.Admit(http.authorization, Access::kUser));
  api::SubmitAgentRequest request;
  request.set_name(http.path[2]);
  request.set_request_id(http.Text("request_id"));
  HttpResponse accepted;
  accepted.take_body = [&service, caller, request](std::string body) mutable {
    request.set_upload(std::move(body));
    const auto response = service.agents.Submit(caller, request);
    Log("upload", {{"user", caller.name},
                   {"name", request.name()},
                   {"agent", response.ok() ? response->agent() : ""},
                   {"error", std::string(response.status().message())}});
    return AsJson(response);
  };
  return accepted;
}

absl::StatusOr<HttpResponse> Logs(Service& service, const HttpRequest& http) {
  ASSIGN_OR_RETURN(const Caller caller,
                   service.users.Admit(http.authorization, Access::kUser));
  api::GetLogsRequest request;
  request.set_agent(http.path[2]);
  return AsJson(service.agents.Logs(caller, request));
}

}  // namespace

absl::StatusOr<HttpResponse> AnswerWeb(Service& service,
                                       const HttpRequest& http) {
  std::vector<std::string> parts = http.path;
  if (parts.size() > 2 && parts[1] == "agents") parts[2] = "*";
  const std::string route = absl::StrJoin(parts, "/");
  if (http.is_post) {
    if (route == "api/agents/*") return Submit(service, http);
    return absl::UnimplementedError("POST is only for /api/agents/NAME");
  }
  if (route == "api/agents/*/logs") return Logs(service, http);
  if (route == "api/agents/*") {
    ASSIGN_OR_RETURN(auto request, Paged<api::ListVersionsRequest>(http));
    request.set_name(http.path[2]);
    return AsJson(service.agents.Versions(request));
  }
  if (route == "api/agents") {
    ASSIGN_OR_RETURN(const auto request, Paged<api::ListAgentsRequest>(http));
    return AsJson(service.agents.List(request));
  }
  if (route == "api/tournaments") {
    ASSIGN_OR_RETURN(auto request, Paged<api::ListTournamentsRequest>(http));
    ASSIGN_OR_RETURN(const bool ladder, http.Switch("ladder"));
    request.set_agent(http.Text("agent"));
    request.set_ladder(ladder);
    return AsJson(service.tournaments.List(request));
  }
  if (route == "api/ladder") return AsJson(service.ladder.Get());
  if (route == "metrics")
    return HttpResponse{"text/plain; version=0.0.4", MetricsText()};
  if (route == "healthz") {
    if (service.healthy && !service.stopping)
      return HttpResponse::Of({{"ok", true}});
    return absl::UnavailableError(
        "the database does not answer, or the server is stopping");
  }
  const Site site = {{{"service", true}}, [&](const std::string& id) {
                       return OpenStoredArchive(service.database,
                                                service.scheduler, id);
                     }};
  return site(http);
}

}  // namespace unoref
