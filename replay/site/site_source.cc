#include "replay/site/site_source.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "referee/platform/status.h"
#include "referee/platform/system/files.h"
#include "replay/site/folder_reader.h"

namespace unoref {
namespace {

constexpr size_t kMaxContestFileSize = 16 << 20;

absl::StatusOr<SiteSource::Run> OpenSiteRun(const std::string& id,
                                            const std::string& path) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const DiskFolder> folder,
                   DiskFolder::Open(path));
  std::error_code error;
  const std::string name = std::filesystem::canonical(path, error).filename();
  ASSIGN_OR_RETURN(const auto reader, At(path, OpenFolderReader(folder, name)));
  return SiteSource::Run{id, folder, reader};
}

// An ID becomes part of a path.
bool HasPlainId(const Json& tournament) {
  if (!tournament.contains("id") || !tournament["id"].is_string()) return false;
  const std::string id = tournament["id"];
  return !id.empty() && std::ranges::all_of(id, absl::ascii_isdigit);
}

// Leaves out what only entrants or staff are told, should the file have any.
absl::StatusOr<Json> ReadContestFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text,
                   ReadTextFile(path, kMaxContestFileSize));
  Json all = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!all.is_object() || !all["contest"].is_object() ||
      !all["contest"]["name"].is_string() || !all["results"].is_array() ||
      !all["finals"].is_array() || all["finals"].empty() ||
      !std::ranges::all_of(all["finals"], HasPlainId)) {
    return BadInput(path, " is not as `unoref contest export` writes it");
  }
  return Json{{"contest", all["contest"]},
              {"finals", all["finals"]},
              {"results", all["results"]}};
}

}  // namespace

absl::StatusOr<SiteSource> SiteSource::Open(const std::string& path) {
  const std::filesystem::path folder = path;
  SiteSource source;
  std::error_code error;
  if (!std::filesystem::exists(folder / "contest.json", error)) {
    ASSIGN_OR_RETURN(source.runs.emplace_back(), OpenSiteRun(kLocalId, path));
    return source;
  }
  ASSIGN_OR_RETURN(source.contest, ReadContestFile(folder / "contest.json"));
  for (const Json& tournament : source.contest["finals"]) {
    const std::string id = tournament["id"];
    const auto own = source.runs.empty() ? folder : folder / "late" / id;
    ASSIGN_OR_RETURN(source.runs.emplace_back(), OpenSiteRun(id, own));
  }
  return source;
}

}  // namespace unoref
