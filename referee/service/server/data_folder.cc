#include "referee/service/server/data_folder.h"

#include <fcntl.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "referee/game/chance/hash.h"
#include "referee/platform/status.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/random.h"

namespace unoref {

namespace fs = std::filesystem;

absl::StatusOr<DataFolder> DataFolder::Open(const std::string& path) {
  std::error_code error;
  if (fs::create_directories(path, error))
    fs::permissions(path, fs::perms::owner_all, error);
  DataFolder folder;
  if (!error) folder.path_ = fs::canonical(path, error);
  if (error) return CannotMake(path, error);
  const absl::Status busy = BadInput(
      path,
      " is in use by another unoref; stop that, or choose another folder");
  ASSIGN_OR_RETURN(folder.lock_, FolderLock::Take(path, busy));
  fs::remove_all(folder.scratch(), error);
  for (const fs::path& inside : {folder.scratch(), folder.cache()}) {
    fs::create_directory(inside, error);
    if (!error) fs::permissions(inside, fs::perms::owner_all, error);
    if (error) return CannotMake(inside, error);
  }
  return folder;
}

absl::StatusOr<std::string> DataFolder::AdministratorToken() const {
  const std::string path = token_file();
  if (std::error_code error; !fs::exists(path, error)) {
    const std::string draft = scratch() / "token";
    const Descriptor file(
        open(draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (!file.valid() || !file.Write(ToHex(FreshSecret()) + "\n") ||
        fsync(file.get()) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
      return SystemError("write", path);
    }
  }
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path, 4096));
  const absl::string_view token = absl::StripAsciiWhitespace(text);
  if (token.size() >= 16 && std::ranges::all_of(token, absl::ascii_isgraph)) {
    return std::string(token);
  }
  return BadInput(path,
                  " must hold a token of at least 16 ASCII characters; delete "
                  "it to get a new one");
}

}  // namespace unoref
