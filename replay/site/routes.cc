#include "replay/site/routes.h"

#include "absl/strings/str_join.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "replay/audit/match_replay.h"
#include "replay/site/moments.h"
#include "replay/site/pages.h"
#include "replay/site/paging.h"

namespace unoref {
namespace {

absl::Status NoSuchPage(const HttpRequest& request) {
  return absl::NotFoundError("there is no page " +
                             Quoted("/" + absl::StrJoin(request.path, "/")));
}

absl::StatusOr<Json> ListRoute(TournamentReader& reader,
                               const HttpRequest& http) {
  ASSIGN_OR_RETURN(auto request, Paged<api::ListMatchesRequest>(http));
  ASSIGN_OR_RETURN(const bool lost, http.Switch("lost"));
  ASSIGN_OR_RETURN(const bool faults, http.Switch("faults"));
  ASSIGN_OR_RETURN(const bool rated, http.Switch("rated"));
  request.set_agent(http.Text("agent"));
  request.set_opponent(http.Text("opponent"));
  request.set_lost(lost);
  request.set_faults(faults);
  request.set_fault(http.Text("fault"));
  request.set_rated(rated);
  ASSIGN_OR_RETURN(const auto page, ListMatches(reader, request));
  return ToJson(page);
}

absl::StatusOr<int> MatchNumber(const std::string& text) {
  absl::StatusOr<int> match = ParseInt(text, 1, kMaxMatches);
  if (match.ok()) return match;
  return absl::NotFoundError("there is no match " + Quoted(text));
}

// The outline, or with `page` at 0 or more, that page.
absl::StatusOr<Json> MatchRoute(TournamentReader& reader,
                                const std::string& number, int page) {
  ASSIGN_OR_RETURN(const int match, MatchNumber(number));
  ASSIGN_OR_RETURN(const auto folder, reader.FolderOf(match));
  absl::StatusOr<Json> found =
      absl::NotFoundError(absl::StrCat("the match has no page ", page));
  Moments moments(reader.plan(), Viewpoint(), page, page,
                  [&](int /*page*/, Json json) { found = std::move(json); });
  ASSIGN_OR_RETURN(const auto table,
                   ReplayMatch(*folder, reader.plan(), match, &moments));
  moments.Finish(*table);
  return page < 0 ? moments.outline() : found;
}

absl::StatusOr<Json> ReviewRoute(const Site& site, TournamentReader& reader,
                                 const HttpRequest& request) {
  ASSIGN_OR_RETURN(const int match, MatchNumber(request.path[4]));
  ASSIGN_OR_RETURN(const int round, request.Int("round", 1, 1'000'000'000, 1));
  ASSIGN_OR_RETURN(const int seat,
                   request.Int("seat", 0, kMaxSeats - 1, kNoSeat));
  const Viewpoint viewpoint = seat == kNoSeat ? Viewpoint() : Viewpoint(seat);
  ASSIGN_OR_RETURN(const std::string json,
                   site.reviews->Get(reader, {site.user, request.path[2], match,
                                              round, viewpoint}));
  return Json::parse(json);
}

absl::StatusOr<Json> Route(const Site& site, const HttpRequest& request) {
  const std::vector<std::string>& path = request.path;
  if (path.size() == 2 && path[1] == "site") return site.about;
  if (path.size() < 3 || path[1] != "tournaments") return NoSuchPage(request);
  ASSIGN_OR_RETURN(const std::shared_ptr<TournamentReader> reader,
                   site.find(path[2]));
  if (path.size() == 3) return reader->Describe();
  if (path[3] != "matches") return NoSuchPage(request);
  if (path.size() == 4) return ListRoute(*reader, request);
  if (path.size() == 5) return MatchRoute(*reader, path[4], -1);
  if (path.size() == 6 && path[5] == "review")
    return ReviewRoute(site, *reader, request);
  if (path.size() > 6 || path[5] != "moments") return NoSuchPage(request);
  ASSIGN_OR_RETURN(const int page, request.Int("page", 0, 1'000'000'000, 0));
  return MatchRoute(*reader, path[4], page);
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
