#include "replay/site/standings_cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include <map>

#include "referee/game/chance/hash.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/installation.h"

namespace unoref {

namespace {

namespace fs = std::filesystem;

// A smaller log is read in a moment.
constexpr int64_t kSmallestLog = int64_t{2} << 20;
constexpr size_t kLargestEntry = size_t{1} << 30;
constexpr size_t kEntriesKept = 32;

void RemoveOldest(const fs::path& home) {
  std::multimap<fs::file_time_type, fs::path> by_age;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(home, error))
    by_age.emplace(entry.last_write_time(error), entry);
  for (; by_age.size() > kEntriesKept; by_age.erase(by_age.begin()))
    fs::remove(by_age.begin()->second, error);
}

}  // namespace

StandingsCache::StandingsCache(const DiskFolder& folder) : folder_(folder) {
  if (CachePath().empty()) return;
  const fs::path home = CachePath() / "standings";
  fingerprint_ = Fingerprint();
  std::error_code error;
  path_ = home / ToHex(Hasher("folder")
                           .Add(fs::canonical(folder.path(), error).native())
                           .Finish());
}

std::optional<Json> StandingsCache::Find() const {
  if (fingerprint_.empty()) return std::nullopt;
  const absl::StatusOr<std::string> file = ReadWholeFile(path_, kLargestEntry);
  if (!file.ok() || file->size() < sizeof(Hash)) return std::nullopt;
  const absl::string_view bytes = absl::string_view(*file).substr(sizeof(Hash));
  if (!file->starts_with(Checksum(bytes))) return std::nullopt;
  return Json::from_cbor(bytes.begin(), bytes.end());
}

void StandingsCache::Keep(const Json& entry) const {
  if (!IsCurrent()) return;
  std::error_code error;
  fs::create_directories(path_.parent_path(), error);
  fs::permissions(path_.parent_path(), fs::perms::owner_all, error);
  std::string bytes;
  Json::to_cbor(entry, bytes);
  // One that is cut short fails its checksum.
  if (WriteWholeFile(path_, Checksum(bytes) + bytes).ok())
    RemoveOldest(path_.parent_path());
}

// A file's time of last change, unlike that of last writing, cannot be set.
std::string StandingsCache::Fingerprint() const {
  std::string text;
  struct stat file = {};
  const auto add = [&](const std::string& path) {
    if (stat(path.c_str(), &file) != 0) return false;
    absl::StrAppend(&text, file.st_ino, " ", file.st_size, " ",
                    file.st_ctim.tv_sec, " ", file.st_ctim.tv_nsec, "\n");
    return true;
  };
  int64_t size = 0;
  for (const std::string& name :
       folder_.List().value_or(std::vector<std::string>())) {
    text += name;
    if (!add(folder_.path() + "/" + name)) return "";
    size += file.st_size;
  }
  return size >= kSmallestLog && add("/proc/self/exe") ? text : "";
}

std::string StandingsCache::Checksum(absl::string_view bytes) const {
  return std::string(
      Bytes(Hasher("standings").Add(fingerprint_).Add(bytes).Finish()));
}

}  // namespace unoref
