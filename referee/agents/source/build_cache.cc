#include "referee/agents/source/build_cache.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <map>

#include "absl/strings/str_replace.h"
#include "referee/agents/source/archive.h"
#include "referee/agents/source/build.h"
#include "referee/game/chance/hash.h"
#include "referee/platform/status.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"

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

bool RemoveUnlessHeld(const fs::path& home) {
  const Descriptor mark = Hold(home);
  if (flock(mark.get(), LOCK_EX | LOCK_NB) != 0) return false;
  std::error_code error;
  fs::remove(home / kBuiltMark, error);
  RemoveTree(home);
  return true;
}

absl::Status ReadSpec(const fs::path& home, const BuildCache::Request& request,
                      BuildCache::Built& built) {
  absl::StatusOr<Spec> spec = ParseSpec(".", home);
  if (!spec.ok())
    return BadInput(absl::StrReplaceAll(spec.status().message(),
                                        {{(home / "").native(), ""}}));
  built.spec = *std::move(spec);
  built.spec.stem = request.name;
  built.spec.directory = home / "files";
  built.spec.sandboxed = true;
  if (std::error_code error;
      built.spec.runtime.empty() &&
      fs::exists(home / "files/requirements.txt", error)) {
    built.advice +=
        "Its requirements.txt is not installed, since a build has no network. "
        "Put those packages in the folder, or have agent.toml ask for one of "
        "the server's runtimes.\n";
  }
  return request.resources.Provide(built.spec);
}

std::string NameStrayFiles(const fs::path& unpacked) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(unpacked, error)) {
    if (!is_directory(entry.symlink_status(error)))
      names.push_back(entry.path().filename());
  }
  if (names.empty()) return "";
  std::ranges::sort(names);
  return "Left out, since they are beside the bot's folder and not in it: " +
         FirstFew(names) + "\n";
}

absl::Status Install(const fs::path& home, const BuildCache::Request& request,
                     absl::string_view upload, BuildCache::Built& built) {
  ASSIGN_OR_RETURN(
      const fs::path root,
      Unpack(upload, home / "unpacked", request.resources.upload_mebibytes));
  std::error_code error;
  fs::copy_file(root / "agent.toml", home / "agent.toml", error);
  if (!error) fs::rename(root, home / "files", error);
  if (error) return absl::UnavailableError("cannot unpack: " + error.message());
  built.fresh = true;
  built.advice = NameStrayFiles(home / "unpacked");
  RETURN_IF_ERROR(ReadSpec(home, request, built));
  ASSIGN_OR_RETURN(built.output,
                   Build(built.spec, request.name, request.claim));
  built.hold = Hold(home, O_CREAT);
  return absl::OkStatus();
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

absl::Status BuildCache::Get(const Request& request, Built& built) {
  const fs::path home = Home(request.name, request.upload_hash);
  const auto held = busy_.Await(home);
  built.hold = Hold(home);
  std::error_code missing;
  fs::last_write_time(home / kBuiltMark, fs::file_time_type::clock::now(),
                      missing);
  if (!missing) return ReadSpec(home, request, built);
  ASSIGN_OR_RETURN(const std::string upload, request.download());
  if (HashUpload(upload) != request.upload_hash)
    return absl::DataLossError("the upload of " + request.name +
                               " is not the one that was entered");
  EvictOldest();
  absl::Status installed = Install(home, request, upload, built);
  if (!installed.ok()) RemoveTree(home);
  return installed;
}

void BuildCache::Remove(const std::string& name,
                        const std::string& upload_hash) {
  const fs::path home = Home(name, upload_hash);
  const auto held = busy_.Await(home);
  RemoveUnlessHeld(home);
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
    if (RemoveUnlessHeld(home)) --kept;
  }
}

}  // namespace unoref
