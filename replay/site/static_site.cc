#include "replay/site/static_site.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_replace.h"
#include "referee/platform/status.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "referee/platform/threads/thread_pool.h"
#include "replay/audit/finished_matches.h"
#include "replay/site/gzip_file.h"
#include "replay/site/moments.h"
#include "replay/site/pages.h"
#include "replay/site/paging.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// Unlike a module, this also runs from a disk, where it can say what is wrong.
constexpr const char* kStaticScriptTag =
    R"(<script defer src="main.js" data-files></script>)";

// By segment.
using ChosenMatches = std::map<int, std::set<int>>;

absl::Status WriteAnswer(const fs::path& route, const Json& json) {
  GzipFile file(route.string() + ".json.gz");
  file.Write(Dump(json));
  return file.Close();
}

absl::Status WriteReplay(const MatchFrames& frames, const fs::path& folder) {
  GzipFile file(folder / absl::StrCat(frames.match, ".json.gz"));
  file.Write(R"({"pages":[)");
  Moments moments(frames.plan, Viewpoint(), 0, kNoBound,
                  [&](int page, const Json& json) {
                    if (page > 0) file.Write(",");
                    file.Write(Dump(json));
                  });
  ASSIGN_OR_RETURN(const auto table, frames.Replay(&moments));
  moments.Finish(*table);
  file.Write(absl::StrCat(R"(],"outline":)", Dump(moments.outline()), "}"));
  return file.Close();
}

class SiteWriter {
 public:
  SiteWriter(const SiteSource& source, const Selection& selection, fs::path out)
      : source_(source), selection_(selection), out_(std::move(out)) {}

  absl::StatusOr<SiteTotals> Write() {
    // The lists are quick, and show what is wrong with the selection.
    std::vector<ChosenMatches> chosen;
    for (const SiteSource::Run& run : source_.runs) {
      ASSIGN_OR_RETURN(chosen.emplace_back(), WriteTournament(run));
    }
    for (const MatchRange& range : selection_.ranges) {
      if (range.first <= last_match_) continue;
      return BadInput("--match: there is no match ", range.first,
                      ", or its deal is still in play");
    }
    for (size_t i = 0; i < chosen.size(); ++i) {
      for (const auto& [segment, matches] : chosen[i])
        RETURN_IF_ERROR(WriteReplays(source_.runs[i], segment, matches));
    }
    RETURN_IF_ERROR(WritePages());
    std::error_code error;
    for (const auto& entry : fs::recursive_directory_iterator(out_, error)) {
      if (!entry.is_regular_file(error)) continue;
      ++totals_.files;
      totals_.bytes += static_cast<int64_t>(entry.file_size(error));
    }
    return totals_;
  }

 private:
  fs::path PathOf(const SiteSource::Run& run) const {
    return out_ / "api" / "tournaments" / run.id;
  }

  // All but its replays.
  absl::StatusOr<ChosenMatches> WriteTournament(const SiteSource::Run& run) {
    std::error_code error;
    fs::create_directories(PathOf(run) / "matches", error);
    if (error) return CannotMake(out_, error);
    Json description;
    while (description.is_null() || description["loading"]) {
      ASSIGN_OR_RETURN(description,
                       At(run.folder->path(), run.reader->Describe()));
    }
    const SiteTotals before = totals_;
    ASSIGN_OR_RETURN(ChosenMatches chosen, WriteLists(run));
    Json lists = Json::array();
    for (const auto& [segment, matches] : chosen) {
      lists.push_back({{"after", segment * kMatchesPerSegment},
                       {"last", (segment + 1) * kMatchesPerSegment}});
    }
    description["id"] = run.id;
    description["copy"] = {{"selection", selection_.ToText()},
                           {"matches", totals_.matches - before.matches},
                           {"replays", totals_.replays - before.replays},
                           {"lists", std::move(lists)}};
    if (!source_.contest.is_null())
      description["contest"] = source_.contest["contest"]["name"];
    RETURN_IF_ERROR(WriteAnswer(PathOf(run), description));
    return chosen;
  }

  // A file for each segment that has a public match. The result has them all.
  absl::StatusOr<ChosenMatches> WriteLists(const SiteSource::Run& run) {
    const Plan& plan = run.reader->plan();
    const auto is_selected = selection_.For(plan);
    ChosenMatches chosen;
    Json list = Json::array();
    const auto end_list = [&] {
      if (list.empty()) return absl::OkStatus();
      const int after = chosen.rbegin()->first * kMatchesPerSegment;
      return WriteAnswer(PathOf(run) / absl::StrCat("after-", after),
                         std::exchange(list, Json::array()));
    };
    for (MatchPage page = {.matches = {}, .next = 0}; page.next;) {
      ASSIGN_OR_RETURN(
          page, At(run.folder->path(),
                   run.reader->List({}, *page.next, kMatchesPerSegment)));
      for (const MatchResult& result : page.matches) {
        const int match = result.fixture.match;
        if (!chosen.contains(SegmentOf(match))) RETURN_IF_ERROR(end_list());
        std::set<int>& replays = chosen[SegmentOf(match)];
        list.push_back(ToJson(ToMessage(plan, result)));
        ++totals_.matches;
        last_match_ = std::max(last_match_, match);
        if (!is_selected(result)) {
          list.back()["left_out"] = true;
        } else if (++totals_.replays <= kMaxReplays) {
          replays.insert(match);
        } else {
          return BadInput("a site holds at most ", Count(kMaxReplays, "replay"),
                          "; choose fewer, as with --match 1-1000");
        }
      }
    }
    RETURN_IF_ERROR(end_list());
    return chosen;
  }

  absl::Status WriteReplays(const SiteSource::Run& run, int segment,
                            const std::set<int>& matches) const {
    if (matches.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::vector<MatchFrames> all,
                     At(run.folder->path(),
                        FindFrames(*run.folder, run.reader->plan(), segment)));
    std::vector<absl::Status> written(all.size());
    ThreadPool pool(CoreCount());
    for (size_t i = 0; i < all.size(); ++i) {
      if (!matches.contains(all[i].match)) continue;
      pool.Add([&, i] {
        written[i] = WriteReplay(all[i], PathOf(run) / "matches");
      });
    }
    pool.Join();
    for (const absl::Status& status : written) RETURN_IF_ERROR(status);
    return absl::OkStatus();
  }

  // The front page comes last, so a site that was cut short has none.
  absl::Status WritePages() const {
    Json about = {{"tournament", source_.runs[0].id}};
    if (!source_.contest.is_null()) about["contest"] = source_.contest;
    RETURN_IF_ERROR(WriteAnswer(out_ / "api" / "site", about));
    RETURN_IF_ERROR(WriteWholeFile(out_ / "main.js", kPageScript));
    RETURN_IF_ERROR(WriteWholeFile(out_ / "style.css", kPageStyle));
    return WriteWholeFile(
        out_ / "index.html",
        absl::StrReplaceAll(kPageHtml, {{kScriptTag, kStaticScriptTag}}));
  }

  const SiteSource& source_;
  const Selection& selection_;
  const fs::path out_;
  SiteTotals totals_;
  int last_match_ = 0;
};

}  // namespace

absl::StatusOr<SiteTotals> WriteStaticSite(const SiteSource& source,
                                           const Selection& selection,
                                           const fs::path& out) {
  std::error_code error;
  const bool is_new = fs::create_directories(out, error);
  if (error) return CannotMake(out, error);
  absl::StatusOr<SiteTotals> totals =
      SiteWriter(source, selection, out).Write();
  if (totals.ok()) return totals;
  for (const char* name : {"api", "main.js", "style.css", "index.html"})
    fs::remove_all(out / name, error);
  if (is_new) fs::remove(out, error);
  return totals;
}

}  // namespace unoref
