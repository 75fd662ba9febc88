#include "referee/agents/source/build_cache.h"

#include <fcntl.h>
#include <sys/file.h>

#include <map>

#include "absl/strings/str_replace.h"
#include "referee/agents/source/archive.h"
#include "referee/agents/source/build.h"
#include "referee/game/chance/hash.h"
#include "referee/platform/status.h"
#include "referee/platform/system/files.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxAgentsKept = 256;

// An agent's home has its folder, `files`. The build can change anything there,
// so the two files that are read here are kept beside it.
constexpr const char* kBuiltMark = "built";

// A shared lock on the mark.
Descriptor Hold(const fs::path& home, int flags = 0) {
  Descriptor mark(
      open((home / kBuiltMark).c_str(), O_RDONLY | O_CLOEXEC | flags, 0600));
  flock(mark.get(), LOCK_SH);
  return mark;
}

absl::StatusOr<Spec> ReadSpec(const fs::path& home, const std::string& name) {
  absl::StatusOr<Spec> spec = ParseSpec(".", home);
  if (!spec.ok()) {
    return BadInput(absl::StrReplaceAll(spec.status().message(),
                                        {{(home / "").native(), ""}}));
  }
  spec->stem = name;
  spec->directory = home / "files";
  spec->sandboxed = true;
  return spec;
}

absl::StatusOr<BuildCache::Built> Install(const fs::path& home,
                                          const std::string& name,
                                          absl::string_view upload) {
  ASSIGN_OR_RETURN(const fs::path root, Unpack(upload, home / "unpacked"));
  std::error_code error;
  fs::copy_file(root / "agent.toml", home / "agent.toml", error);
  if (!error) fs::rename(root, home / "files", error);
  if (error) return absl::UnavailableError("cannot unpack: " + error.message());
  BuildCache::Built built = {.spec = {}, .fresh = true};
  ASSIGN_OR_RETURN(built.spec, ReadSpec(home, name));
  if (!built.spec.build.empty()) {
    ASSIGN_OR_RETURN(built.output, Build(built.spec, name));
  }
  built.hold = Hold(home, O_CREAT);
  return built;
}

}  // namespace

std::string HashUpload(absl::string_view upload) {
  return std::string(Bytes(Hasher("upload").Add(upload).Finish()));
}

BuildCache::BuildCache(const fs::path& folder)
    : folder_(fs::weakly_canonical(folder)) {
  std::error_code error;
  for (const auto& home : fs::directory_iterator(folder_, error)) {
    if (!fs::exists(home.path() / kBuiltMark, error)) RemoveTree(home);
  }
}

absl::StatusOr<BuildCache::Built> BuildCache::Get(
    const std::string& name, const std::string& upload_hash,
    absl::FunctionRef<absl::StatusOr<std::string>()> download) {
  const fs::path home = Home(name, upload_hash);
  const auto held = busy_.Await(home);
  Descriptor hold = Hold(home);
  std::error_code missing;
  fs::last_write_time(home / kBuiltMark, fs::file_time_type::clock::now(),
                      missing);
  if (!missing) {
    ASSIGN_OR_RETURN(Spec spec, ReadSpec(home, name));
    return Built{.spec = std::move(spec), .hold = std::move(hold)};
  }
  ASSIGN_OR_RETURN(const std::string upload, download());
  if (HashUpload(upload) != upload_hash) {
    return absl::DataLossError("the upload of " + name +
                               " is not the one that was entered");
  }
  EvictOldest();
  absl::StatusOr<Built> built = Install(home, name, upload);
  if (!built.ok()) RemoveTree(home);
  return built;
}

void BuildCache::Remove(const std::string& name,
                        const std::string& upload_hash) {
  const fs::path home = Home(name, upload_hash);
  const auto held = busy_.Await(home);
  RemoveTree(home);
}

fs::path BuildCache::Home(const std::string& name,
                          const std::string& upload_hash) const {
  return folder_ / ToHex(Hasher("home").Add(upload_hash).Add(name).Finish())
                       .substr(0, 32);
}

void BuildCache::EvictOldest() const {
  std::multimap<fs::file_time_type, fs::path> by_use;
  std::error_code error;
  for (const auto& home : fs::directory_iterator(folder_, error)) {
    const auto used = fs::last_write_time(home.path() / kBuiltMark, error);
    if (!error) by_use.emplace(used, home);
  }
  size_t kept = by_use.size();
  for (const auto& [used, home] : by_use) {
    if (kept < kMaxAgentsKept) return;
    const Descriptor mark = Hold(home);
    if (flock(mark.get(), LOCK_EX | LOCK_NB) != 0) continue;
    fs::remove(home / kBuiltMark, error);
    RemoveTree(home);
    --kept;
  }
}

}  // namespace unoref
