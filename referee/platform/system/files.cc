#include "referee/platform/system/files.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>

#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"

namespace unoref {

namespace fs = std::filesystem;

absl::StatusOr<std::string> ReadWholeFile(const std::string& path,
                                          size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  if (!file.valid() || !file.Read(limit + 1, bytes)) {
    return BadInput(SystemError("read", path).message());
  }
  if (bytes.size() > limit) {
    return BadInput(path, " is larger than the limit of ",
                    Count(static_cast<int64_t>(limit), "byte"));
  }
  return bytes;
}

absl::StatusOr<std::string> ReadTextFile(const std::string& path,
                                         size_t limit) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadWholeFile(path, limit));
  ASSIGN_OR_RETURN(const absl::string_view text,
                   At(path, WithoutByteOrderMark(bytes)));
  return std::string(text);
}

absl::Status WriteWholeFile(const std::string& path, absl::string_view bytes) {
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.valid() && file.Write(bytes)) return absl::OkStatus();
  return SystemError("write", path);
}

TemporaryPath::TemporaryPath(const std::string& name) {
  std::error_code error;
  path_ = fs::temp_directory_path(error) / name;
}

TemporaryPath::~TemporaryPath() { RemoveTree(path_); }

absl::StatusOr<Descriptor> MakeMemoryFile() {
  Descriptor file(memfd_create("unoref", MFD_CLOEXEC));
  if (!file.valid()) return SystemError("make", "a file in memory");
  return file;
}

absl::Status CannotMake(const std::string& path, const std::error_code& error) {
  return absl::UnavailableError(
      absl::StrCat("cannot make ", path, ": ", error.message()));
}

void RemoveTree(const fs::path& path) {
  std::error_code error;
  const auto open_up = [&](const fs::path& entry) {
    std::error_code ignored;
    if (!fs::is_directory(fs::symlink_status(entry, ignored))) return;
    fs::permissions(entry, fs::perms::owner_all, fs::perm_options::add,
                    ignored);
  };
  for (fs::recursive_directory_iterator entry(path, error), end;
       !error && entry != end; entry.increment(error)) {
    open_up(*entry);
  }
  fs::remove_all(path, error);
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace unoref
