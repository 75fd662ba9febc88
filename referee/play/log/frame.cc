#include "referee/play/log/frame.h"

#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "referee/platform/status.h"

namespace unoref {
namespace {

constexpr size_t kChecksumSize = 8;
constexpr size_t kTrailerSize = kChecksumSize + 1;
constexpr size_t kReadSize = size_t{256} << 10;

// What a crash may leave after the last whole frame: a page of anything, then
// the zeros of blocks that were allotted but never written.
constexpr size_t kMaxTornJunk = 4096;
constexpr int64_t kMaxTornTail = int64_t{32} << 20;

struct Head {
  uint32_t Crc() const {
    return crc32(0, reinterpret_cast<const Bytef*>(this), 8);
  }

  uint32_t payload_size;
  int32_t match;
  uint32_t crc;
};

std::optional<Head> ReadHead(absl::string_view bytes) {
  Head head = {};
  if (bytes.size() < sizeof head) return std::nullopt;
  std::memcpy(&head, bytes.data(), sizeof head);
  return head.crc == head.Crc() ? std::optional(head) : std::nullopt;
}

Hash NextHash(const Hash& previous, absl::string_view head,
              absl::string_view payload) {
  return Hasher("frame").Add(previous).Add(head).Add(payload).Finish();
}

}  // namespace

std::string Chain::Extend(absl::string_view payload) {
  Head head = {static_cast<uint32_t>(payload.size()), match_, 0};
  head.crc = head.Crc();
  const absl::string_view head_bytes(reinterpret_cast<const char*>(&head),
                                     sizeof head);
  last_hash_ = NextHash(last_hash_, head_bytes, payload);
  return absl::StrCat(head_bytes, payload,
                      Bytes(last_hash_).substr(0, kChecksumSize), "\n");
}

bool Chain::Follow(const Frame& frame) {
  const size_t hashed = frame.bytes.size() - kTrailerSize;
  last_hash_ =
      NextHash(last_hash_, frame.bytes.substr(0, sizeof(Head)), frame.payload);
  return frame.match == match_ &&
         frame.bytes.substr(hashed, kChecksumSize) ==
             Bytes(last_hash_).substr(0, kChecksumSize);
}

FrameReader::FrameReader(const Folder& folder, std::string name, int64_t begin,
                         int64_t end)
    : folder_(folder),
      name_(std::move(name)),
      offset_(begin),
      end_(end),
      buffer_offset_(begin) {}

absl::StatusOr<std::optional<Frame>> FrameReader::Next() {
  ASSIGN_OR_RETURN(absl::string_view bytes, Peek(sizeof(Head)));
  if (bytes.size() < sizeof(Head)) return std::nullopt;
  const std::optional<Head> head = ReadHead(bytes);
  if (!head) return TornOrDamaged(0);
  if (head->payload_size > kMaxPayload) {
    return absl::DataLossError(
        absl::StrCat("the frame at byte ", offset_, " claims ",
                     head->payload_size, " bytes; the limit is ", kMaxPayload));
  }
  const size_t size = sizeof(Head) + head->payload_size + kTrailerSize;
  ASSIGN_OR_RETURN(bytes, Peek(size));
  if (bytes.size() < size) return std::nullopt;
  if (bytes.back() != '\n') return TornOrDamaged(size - 1);
  const Frame frame = {
      .match = head->match,
      .offset = offset_,
      .bytes = bytes,
      .payload = bytes.substr(sizeof(Head), head->payload_size)};
  offset_ += std::ssize(bytes);
  return frame;
}

absl::StatusOr<absl::string_view> FrameReader::Peek(size_t size) {
  const int64_t wanted = std::min(end_, offset_ + static_cast<int64_t>(size));
  const int64_t buffered = buffer_offset_ + std::ssize(buffer_);
  if (buffered < wanted) {
    buffer_.erase(0, offset_ - buffer_offset_);
    buffer_offset_ = offset_;
    const int64_t until = std::min(end_, wanted + int64_t{kReadSize});
    RETURN_IF_ERROR(folder_.Read(name_, buffered, until - buffered, buffer_));
  }
  return absl::string_view(buffer_).substr(offset_ - buffer_offset_, size);
}

// The frame is bad from `bad_offset` in it. That is a torn tail only if nothing
// after it could be a frame.
absl::StatusOr<std::optional<Frame>> FrameReader::TornOrDamaged(
    size_t bad_offset) {
  absl::Status damaged = absl::DataLossError(
      absl::StrCat("the frame at byte ", offset_, " is damaged"));
  if (end_ - offset_ > kMaxTornTail) return damaged;
  ASSIGN_OR_RETURN(absl::string_view rest, Peek(end_ - offset_));
  rest.remove_prefix(bad_offset);
  if (rest.find_first_not_of('\0', kMaxTornJunk) != absl::string_view::npos) {
    return damaged;
  }
  for (size_t at = 1; at < std::min(rest.size(), kMaxTornJunk); ++at) {
    if (ReadHead(rest.substr(at))) return damaged;
  }
  return std::nullopt;
}

}  // namespace unoref
