#include "referee/platform/system/installation.h"

#include <cstdlib>

namespace unoref {
namespace {

namespace fs = std::filesystem;

// The program's own folder in a build, or else the one above.
fs::path Prefix() {
  const fs::path home = ProgramPath().parent_path();
  std::error_code error;
  return fs::exists(home / "share/unoref", error) ? home : home.parent_path();
}

}  // namespace

fs::path ProgramPath() {
  std::error_code error;
  return fs::read_symlink(kThisProgram, error);
}

fs::path SharePath() { return Prefix() / "share/unoref"; }

fs::path SdksPath() { return SharePath() / "sdk"; }

std::optional<fs::path> CondaPrefix() {
  std::error_code error;
  const fs::path prefix = fs::read_symlink(SdksPath() / "conda", error);
  return error ? std::nullopt : std::optional(prefix);
}

std::vector<fs::path> InstalledFiles() {
  std::vector<fs::path> paths = {ProgramPath()};
  for (const fs::path& folder :
       {SdksPath(), Prefix() / "include/unoref", Prefix() / "lib/unoref"}) {
    if (std::error_code error; fs::exists(folder, error))
      paths.push_back(folder);
  }
  if (const auto conda = CondaPrefix()) paths.push_back(*conda);
  return paths;
}

std::filesystem::path CachePath() {
  for (const auto& [variable, rest] :
       {std::pair("XDG_CACHE_HOME", ""), {"HOME", ".cache"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value == '/')
      return std::filesystem::path(value) / rest / "unoref";
  }
  return {};
}

}  // namespace unoref
