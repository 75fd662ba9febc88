#include "replay/site/html_file.h"

#include <limits>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"
#include "replay/audit/match_replay.h"
#include "replay/site/folder_reader.h"
#include "replay/site/moments.h"
#include "replay/site/pages.h"

namespace unoref {
namespace {

void WriteRoute(const std::string& route, const Json& json, std::ostream& out) {
  // No note can then end the element.
  out << R"(<script type="application/json" data-route="api/)" << route << "\">"
      << absl::StrReplaceAll(Dump(json), {{"<", "\\u003c"}}) << "</script>\n";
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
  WriteRoute("site", {{"tournament", kLocalId}, {"match", match}}, out);
  out << R"(<script type="module">)" << kPageScript << "</script>"
      << around.second;
  return absl::OkStatus();
}

}  // namespace unoref
