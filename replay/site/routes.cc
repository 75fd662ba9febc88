#include "replay/site/routes.h"

#include "absl/strings/str_join.h"
#include "referee/status.h"
#include "referee/text/display.h"
#include "referee/text/parse.h"
#include "replay/match_replay.h"
#include "replay/site/moments.h"
#include "replay/site/pages.h"

namespace unoref {
namespace {

absl::Status NoSuchPage(const HttpRequest& request) {
  return absl::NotFoundError("there is no page " +
                             Quoted("/" + absl::StrJoin(request.path, "/")));
}

absl::StatusOr<MatchFilter> ReadFilter(const Plan& plan,
                                       const HttpRequest& request) {
  MatchFilter filter;
  for (const auto& [name, agent] :
       {std::pair("agent", &filter.agent), {"opponent", &filter.opponent}}) {
    if (request.Text(name).empty()) continue;
    ASSIGN_OR_RETURN(*agent, At(name, plan.FindAgent(request.Text(name))));
  }
  for (const auto& [name, on] :
       {std::pair("lost", &filter.lost), {"faults", &filter.faults}}) {
    if (request.Text(name).empty()) continue;
    ASSIGN_OR_RETURN(*on, At(name, ParseBool(request.Text(name))));
  }
  if (filter.lost && !filter.agent) return BadInput("lost: it needs an agent");
  return filter;
}

absl::StatusOr<Json> ListRoute(Archive& archive, const HttpRequest& request) {
  ASSIGN_OR_RETURN(const auto filter, ReadFilter(archive.plan(), request));
  ASSIGN_OR_RETURN(const int after, request.Int("after", 0, kMaxMatches, 0));
  ASSIGN_OR_RETURN(const int limit, request.Int("limit", 1, 500, 50));
  ASSIGN_OR_RETURN(const MatchPage page, archive.List(filter, after, limit));
  Json json = {{"matches", Json::array()},
               {"next", page.next ? Json(*page.next) : Json()}};
  for (const MatchResult& result : page.matches) {
    json["matches"].push_back(MatchJson(archive.plan(), result));
  }
  return json;
}

// The outline, or with `page` at 0 or more, that page.
absl::StatusOr<Json> MatchRoute(Archive& archive, const std::string& number,
                                int page) {
  const absl::StatusOr<int> match = ParseInt(number, 1, kMaxMatches);
  if (!match.ok()) {
    return absl::NotFoundError("there is no match " + Quoted(number));
  }
  ASSIGN_OR_RETURN(const auto folder, archive.FolderOf(*match));
  absl::StatusOr<Json> found =
      absl::NotFoundError(absl::StrCat("the match has no page ", page));
  Moments moments(archive.plan(), Viewpoint(), page, page,
                  [&](int /*page*/, Json json) { found = std::move(json); });
  ASSIGN_OR_RETURN(const auto table,
                   ReplayMatch(*folder, archive.plan(), *match, &moments));
  moments.Finish(*table);
  return page < 0 ? moments.outline() : found;
}

absl::StatusOr<Json> Route(const Site& site, const HttpRequest& request) {
  const std::vector<std::string>& path = request.path;
  if (path.size() == 2 && path[1] == "site") return site.about;
  if (path.size() < 3 || path[1] != "tournaments") return NoSuchPage(request);
  ASSIGN_OR_RETURN(const std::shared_ptr<Archive> archive, site.find(path[2]));
  if (path.size() == 3) return archive->Describe();
  if (path[3] != "matches") return NoSuchPage(request);
  if (path.size() == 4) return ListRoute(*archive, request);
  if (path.size() == 5) return MatchRoute(*archive, path[4], -1);
  if (path.size() > 6 || path[5] != "moments") return NoSuchPage(request);
  ASSIGN_OR_RETURN(const int page, request.Int("page", 0, 1'000'000'000, 0));
  return MatchRoute(*archive, path[4], page);
}

}  // namespace

absl::StatusOr<HttpResponse> Site::operator()(
    const HttpRequest& request) const {
  const std::string path = absl::StrJoin(request.path, "/");
  if (path.empty()) return HttpResponse{"text/html", kPageHtml};
  if (path == "main.js") return HttpResponse{"text/javascript", kPageScript};
  if (path == "style.css") return HttpResponse{"text/css", kPageStyle};
  if (request.path[0] != "api") return NoSuchPage(request);
  ASSIGN_OR_RETURN(const Json json, Route(*this, request));
  return HttpResponse::Of(json);
}

}  // namespace unoref
