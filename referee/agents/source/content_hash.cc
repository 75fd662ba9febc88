#include "referee/agents/source/content_hash.h"

#include <filesystem>
#include <fstream>

#include "referee/agents/source/gitignore.h"
#include "referee/platform/status.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// As after `unoref run --agent . >log.txt`.
bool IsOurOutput(const fs::path& file) {
  std::error_code error;
  return fs::equivalent(file, "/proc/self/fd/1", error) ||
         fs::equivalent(file, "/proc/self/fd/2", error);
}

}  // namespace

absl::StatusOr<FileHashes> HashFiles(const std::string& folder) {
  ASSIGN_OR_RETURN(const Listing listing, ListFolder(folder));
  FileHashes files;
  std::string buffer(size_t{1} << 16, '\0');
  for (const std::string& path : listing.files) {
    if (IsOurOutput(fs::path(folder) / path)) continue;
    std::ifstream file(fs::path(folder) / path, std::ios::binary);
    Hasher content("file");
    while (file.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
      content.Add(absl::string_view(buffer).substr(0, file.gcount()));
    }
    if (!file.eof()) return BadInput("cannot read ", folder, "/", path);
    files.emplace_back(path, content.Finish());
  }
  return files;
}

Hash ContentHash(const FileHashes& files) {
  Hasher hasher("folder");
  for (const auto& [path, hash] : files) {
    hasher.Add("/").Add(path).AddNumber(0).Add(hash);
  }
  return hasher.Finish();
}

}  // namespace unoref
