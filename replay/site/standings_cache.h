// What `view` or `site` has worked out from a large finished run, kept in the
// user's cache folder for the next look. Nothing else reads it. An entry that
// is stale or damaged, or cannot be written, is no error.

#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "referee/play/log/disk_folder.h"
#include "replay/transcript/json.h"
namespace unoref {

class StandingsCache {
 public:
  // Make it before reading the log.
  explicit StandingsCache(const DiskFolder& folder);

  // Nothing if the log's files or this program have changed since `Keep`.
  std::optional<Json> Find() const;

  // Whether the log is as it was when this was made.
  bool IsCurrent() const {
    return !fingerprint_.empty() && fingerprint_ == Fingerprint();
  }

  // Does nothing if the log is small, or has changed since this was made.
  void Keep(const Json& entry) const;

 private:
  std::string Fingerprint() const;
  std::string Checksum(absl::string_view bytes) const;

  const DiskFolder& folder_;
  std::string fingerprint_;  // Empty if there is to be no entry.
  std::filesystem::path path_;
};

}  // namespace unoref
