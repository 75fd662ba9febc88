#include "referee/play/log/segment.h"

#include <algorithm>
#include <utility>

#include "referee/platform/status.h"

namespace unoref {

absl::StatusOr<std::map<int, int64_t>> MeasureSegments(const Folder& folder) {
  ASSIGN_OR_RETURN(std::vector<std::string> names, folder.List());
  std::map<int, int64_t> sizes;
  for (; !names.empty(); names.pop_back()) {
    const std::optional<int> segment = ParseSegmentName(names.back());
    if (!segment) continue;
    const absl::StatusOr<int64_t> size = folder.Size(names.back());
    if (absl::IsNotFound(size.status())) {
      // A comparison that ends removes its spare segments. One that is still
      // listed is a broken link.
      ASSIGN_OR_RETURN(const std::vector<std::string> left, folder.List());
      if (!std::ranges::binary_search(left, names.back())) continue;
    }
    ASSIGN_OR_RETURN(sizes[*segment], size);
  }
  return sizes;
}

absl::Status ForEachFrame(const Folder& folder, int segment,
                          absl::FunctionRef<absl::Status(const Frame&)> visit) {
  const std::string name = SegmentName(segment);
  const absl::StatusOr<int64_t> size = folder.Size(name);
  if (absl::IsNotFound(size.status())) return absl::OkStatus();
  RETURN_IF_ERROR(size.status());
  FrameReader reader(folder, name, 0, *size);
  while (true) {
    ASSIGN_OR_RETURN(const std::optional<Frame> frame, At(name, reader.Next()));
    if (!frame) return absl::OkStatus();
    RETURN_IF_ERROR(visit(*frame));
  }
}

absl::Status CopyFrames(const Folder& from, int segment, int last_match,
                        Folder& to, const std::string& name) {
  constexpr size_t kWriteSize = size_t{16} << 20;
  std::string bytes;
  RETURN_IF_ERROR(ForEachFrame(from, segment, [&](const Frame& frame) {
    if (frame.match <= last_match) absl::StrAppend(&bytes, frame.bytes);
    if (bytes.size() < kWriteSize) return absl::OkStatus();
    return to.Append(name, std::exchange(bytes, {}));
  }));
  return bytes.empty() ? absl::OkStatus() : to.Append(name, bytes);
}

absl::Status DropMatchesAfter(Folder& folder, int last_match) {
  const int last_segment = SegmentOf(last_match);
  ASSIGN_OR_RETURN(const std::vector<std::string> names, folder.List());
  for (const std::string& name : names) {
    if (ParseSegmentName(name) > last_segment) {
      RETURN_IF_ERROR(folder.Remove(name));
    }
  }
  const std::string draft = "segment.draft";
  RETURN_IF_ERROR(folder.Remove(draft));
  RETURN_IF_ERROR(CopyFrames(folder, last_segment, last_match, folder, draft));
  return folder.Rename(draft, SegmentName(last_segment));
}

}  // namespace unoref
