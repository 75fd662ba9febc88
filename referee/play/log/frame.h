// The unit of the log (docs/log-format.md). Numbers are little-endian.
//
//   4 bytes   the size of the payload
//   4 bytes   the match, or 0 in run.unolog
//   4 bytes   the CRC-32 of those 8, so that a damaged size is no torn tail
//   payload
//   8 bytes   the start of this frame's hash in its match's chain
//   1 byte    a newline, so that no frame ends in zeros
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "referee/game/chance/hash.h"
#include "referee/play/log/folder.h"

namespace unoref {

inline constexpr size_t kMaxPayload = size_t{2} << 20;

// Borrows from the FrameReader that returned it, until its next call.
struct Frame {
  int match = 0;
  int64_t offset = 0;
  absl::string_view bytes;
  absl::string_view payload;
};

// The hash chain of one match's frames.
class Chain {
 public:
  explicit Chain(int match) : match_(match) {}

  // Makes the chain's next frame.
  std::string Extend(absl::string_view payload);

  // Takes a stored frame as the next one; false if its checksum says otherwise.
  bool Follow(const Frame& frame);

  const Hash& last_hash() const { return last_hash_; }

 private:
  int match_;
  Hash last_hash_ = {};
};

// Reads a file's frames in order, holding only a few at a time.
class FrameReader {
 public:
  // Reads the bytes from `begin` to `end`, whatever is appended meanwhile.
  FrameReader(const Folder& folder, std::string name, int64_t begin,
              int64_t end);

  // Returns nothing at the end or at a torn tail, and DataLoss at damage. The
  // checksum is for the frame's Chain to check.
  absl::StatusOr<std::optional<Frame>> Next();

  // Where the whole frames read so far end.
  int64_t offset() const { return offset_; }

 private:
  // The next `size` bytes, or all that are left.
  absl::StatusOr<absl::string_view> Peek(size_t size);
  absl::StatusOr<std::optional<Frame>> TornOrDamaged(size_t bad_offset);

  const Folder& folder_;
  std::string name_;
  int64_t offset_;
  int64_t end_;
  std::string buffer_;
  int64_t buffer_offset_;
};

}  // namespace unoref
