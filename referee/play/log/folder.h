// The files of a log. Tests put a folder that tears and fails in its place.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace unoref {

inline constexpr absl::string_view kLogSuffix = ".unolog";
inline constexpr const char* kRunFile = "run.unolog";

// A match's frames are all in one segment, which its number names. So one match
// opens without an index, and segments can be checked side by side.
inline constexpr int kMatchesPerSegment = 4096;
inline int SegmentOf(int match) { return (match - 1) / kMatchesPerSegment; }
std::string SegmentName(int segment);
std::optional<int> ParseSegmentName(absl::string_view name);

// Whether a log may have a file of this name.
inline bool IsLogFile(const std::string& name) {
  return name == kRunFile || ParseSegmentName(name).has_value();
}

// The const methods may be called from any threads at once. Every change is
// durable when it returns OK; one that fails may have happened in part.
class Folder {
 public:
  virtual ~Folder() = default;

  // The names that end in kLogSuffix, in order.
  virtual absl::StatusOr<std::vector<std::string>> List() const = 0;
  // NotFound if there is no such file.
  virtual absl::StatusOr<int64_t> Size(const std::string& name) const = 0;
  // Appends to `out` the bytes at `offset`: `size` of them, or all there are.
  virtual absl::Status Read(const std::string& name, int64_t offset,
                            int64_t size, std::string& out) const = 0;

  // Makes the file if need be.
  virtual absl::Status Append(const std::string& name,
                              absl::string_view bytes) = 0;
  virtual absl::Status Truncate(const std::string& name, int64_t size) = 0;
  virtual absl::Status Rename(const std::string& from,
                              const std::string& to) = 0;
  // A file that is not there is no error.
  virtual absl::Status Remove(const std::string& name) = 0;
};

}  // namespace unoref
