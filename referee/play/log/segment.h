// Whole segments: walking through their frames, and copying them.
#pragma once

#include <map>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "referee/play/log/folder.h"
#include "referee/play/log/frame.h"

namespace unoref {

// The size of each segment. It measures the latest first: a referee writes the
// earliest first, so what is seen of one segment never depends on something
// unseen in an earlier one.
absl::StatusOr<std::map<int, int64_t>> MeasureSegments(const Folder& folder);

// Visits each whole frame, and stops at the first error. A segment that does
// not exist has no frames.
absl::Status ForEachFrame(const Folder& folder, int segment,
                          absl::FunctionRef<absl::Status(const Frame&)> visit);

// Appends the frames of matches up to `last_match` to a file, unchanged.
absl::Status CopyFrames(const Folder& from, int segment, int last_match,
                        Folder& to, const std::string& name);

// Removes every frame of a match after `last_match`. It is safe to interrupt,
// and to repeat.
absl::Status DropMatchesAfter(Folder& folder, int last_match);

}  // namespace unoref
