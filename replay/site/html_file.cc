#include "replay/site/html_file.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"
#include "replay/audit/match_replay.h"
#include "replay/review/round_review.h"
#include "replay/site/folder_reader.h"
#include "replay/site/moments.h"
#include "replay/site/pages.h"

namespace unoref {
namespace {

// A file has the reviews of the rounds that begin within this many moments,
// divided by the seats, as each seat adds to the work. docs/viewer.md states
// it.
constexpr size_t kReviewedMoments = 6000;

void WriteRoute(const std::string& route, const Json& json, std::ostream& out) {
  // No note can then end the element.
  out << R"(<script type="application/json" data-route="api/)" << route << "\">"
      << absl::StrReplaceAll(Dump(json), {{"<", "\\u003c"}}) << "</script>\n";
}

int RoundsToReview(const Json& outline) {
  const size_t moments = kReviewedMoments / outline["agents"].size();
  return static_cast<int>(std::ranges::count_if(
      outline["rounds"],
      [&](const Json& round) { return round["moment"] < moments; }));
}

}  // namespace

absl::Status WriteHtml(const Folder& folder, const Plan& plan, int match,
                       Viewpoint viewpoint, std::ostream& out) {
  const std::pair<std::string, std::string> around = absl::StrSplit(
      absl::StrReplaceAll(
          kPageHtml,
          {{kStyleTag, absl::StrCat("<style>", kPageStyle, "</style>")}}),
      kScriptTag);
  out << around.first;
  const std::string route =
      absl::StrCat("tournaments/", kLocalId, "/matches/", match);
  Moments moments(plan, viewpoint, 0, std::numeric_limits<int>::max(),
                  [&](int page, const Json& json) {
                    WriteRoute(absl::StrCat(route, "/moments?page=", page),
                               json, out);
                  });
  ASSIGN_OR_RETURN(const auto table,
                   ReplayMatch(folder, plan, match, &moments));
  moments.Finish(*table);
  WriteRoute(route, moments.outline(), out);
  const std::string seat =
      viewpoint.seat() ? absl::StrCat("&amp;seat=", *viewpoint.seat()) : "";
  RoundReview review(viewpoint, 1, RoundsToReview(moments.outline()),
                     [&](int round, const Json& json) {
                       WriteRoute(
                           absl::StrCat(route, "/review?round=", round, seat),
                           json, out);
                     });
  ASSIGN_OR_RETURN(const auto reviewed,
                   ReplayMatch(folder, plan, match, &review));
  review.Finish(*reviewed);
  WriteRoute("site", {{"tournament", kLocalId}, {"match", match}}, out);
  out << R"(<script type="module">)" << kPageScript << "</script>"
      << around.second;
  return absl::OkStatus();
}

}  // namespace unoref
