// run.unolog: the header, the time played, and the mark of a complete run.
#pragma once

#include <chrono>
#include <optional>

#include "absl/status/statusor.h"
#include "referee/play/log/folder.h"
#include "referee/play/log/frame.h"
#include "unoref/log/v1/log.pb.h"

namespace unoref {

namespace stored = ::unoref::log::v1;

inline constexpr int kLogVersion = 1;

class RunFile {
 public:
  static absl::StatusOr<RunFile> Create(Folder& folder,
                                        const stored::Header& header);

  // A foreign file or an unknown version is InvalidArgument; damage is
  // DataLoss.
  static absl::StatusOr<RunFile> Read(const Folder& folder);

  const stored::Header& header() const { return header_; }
  std::chrono::microseconds played() const { return played_; }
  // Present once the run is complete.
  const std::optional<Hash>& matches_hash() const { return matches_hash_; }
  // The end covers every match, so this hash covers the whole log.
  const Hash& seal() const { return chain_.last_hash(); }
  bool torn() const { return torn_; }

  // After a failure of any of these, read the file again before going on.
  absl::Status RecordTime(Folder& folder, std::chrono::microseconds played);
  absl::Status RecordEnd(Folder& folder, const Hash& matches_hash);
  // Cuts off a torn tail, and the end too unless `keep_end`.
  absl::Status Trim(Folder& folder, bool keep_end) const;

 private:
  RunFile() = default;

  absl::Status Follow(const Frame& frame);

  stored::Header header_;
  std::chrono::microseconds played_{0};
  std::optional<Hash> matches_hash_;
  Chain chain_{0};
  int64_t size_before_end_ = 0;
  int64_t size_ = 0;
  bool torn_ = false;
};

}  // namespace unoref
