#pragma once

#include <filesystem>
#include <string>
#include <system_error>

#include "absl/status/statusor.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {

// Reads a whole file that a user supplied, of at most `limit` bytes.
absl::StatusOr<std::string> ReadWholeFile(const std::string& path,
                                          size_t limit);

// The same for text, which loses any byte order mark.
absl::StatusOr<std::string> ReadTextFile(const std::string& path, size_t limit);

absl::Status WriteWholeFile(const std::string& path, absl::string_view bytes);

// A path in the temporary folder. All that is there goes when this does.
class TemporaryPath {
 public:
  explicit TemporaryPath(const std::string& name);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const std::filesystem::path& get() const { return path_; }

 private:
  std::filesystem::path path_;
};

// A file with no name, which lasts as long as its descriptor.
absl::StatusOr<Descriptor> MakeMemoryFile();

absl::Status CannotMake(const std::string& path, const std::error_code& error);

// Removes a tree, whatever its modes are.
void RemoveTree(const std::filesystem::path& path);

// Goes by the names alone.
bool IsWithin(const std::filesystem::path& path,
              const std::filesystem::path& folder);

}  // namespace unoref
