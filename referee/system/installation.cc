#include "referee/system/installation.h"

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

fs::path SdksPath() { return Prefix() / "share/unoref/sdk"; }

std::vector<fs::path> InstalledFiles() {
  std::vector<fs::path> paths = {ProgramPath()};
  for (const fs::path& folder :
       {SdksPath(), Prefix() / "include/unoref", Prefix() / "lib/unoref"}) {
    if (std::error_code error; fs::exists(folder, error))
      paths.push_back(folder);
  }
  return paths;
}

}  // namespace unoref
