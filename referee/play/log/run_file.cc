#include "referee/play/log/run_file.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "referee/platform/status.h"

namespace unoref {
namespace {

// The file begins with these, and the version in two bytes.
constexpr absl::string_view kMagic = "UNOLOG";
constexpr int64_t kPrefixSize = 8;

absl::Status CheckPrefix(absl::string_view prefix) {
  if (!absl::StartsWith(kMagic, prefix.substr(0, kMagic.size()))) {
    return BadInput(kRunFile, " is not a unoref log");
  }
  if (prefix.size() < kPrefixSize) return absl::OkStatus();
  const int version =
      static_cast<uint8_t>(prefix[6]) + 256 * static_cast<uint8_t>(prefix[7]);
  if (version != kLogVersion) {
    return BadInput(kRunFile, " has format version ", version,
                    ", but this unoref reads only version ", kLogVersion,
                    "; use a newer one");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RunFile> RunFile::Create(Folder& folder,
                                        const stored::Header& header) {
  stored::RunRecord record;
  *record.mutable_header() = header;
  if (record.ByteSizeLong() > kMaxPayload) {
    return BadInput("the agents' SPECs add up to more than ", kMaxPayload,
                    " bytes; put long commands in folders with an agent.toml");
  }
  const std::string version = {kLogVersion, 0};
  RETURN_IF_ERROR(folder.Append(
      kRunFile, absl::StrCat(kMagic, version,
                             Chain(0).Extend(record.SerializeAsString()))));
  return Read(folder);
}

absl::StatusOr<RunFile> RunFile::Read(const Folder& folder) {
  ASSIGN_OR_RETURN(const int64_t size, folder.Size(kRunFile));
  std::string prefix;
  RETURN_IF_ERROR(folder.Read(kRunFile, 0, kPrefixSize, prefix));
  RETURN_IF_ERROR(CheckPrefix(prefix));
  RunFile run;
  FrameReader reader(folder, kRunFile, kPrefixSize, size);
  while (true) {
    ASSIGN_OR_RETURN(const std::optional<Frame> frame, reader.Next());
    if (!frame) break;
    RETURN_IF_ERROR(run.Follow(*frame));
  }
  if (run.size_ == 0) {
    return absl::DataLossError("the header is cut short or damaged");
  }
  run.torn_ = run.size_ < size;
  return run;
}

absl::Status RunFile::Follow(const Frame& frame) {
  const auto damage = [&](absl::string_view what) {
    return absl::DataLossError(
        absl::StrCat("the frame at byte ", frame.offset, " ", what));
  };
  if (!chain_.Follow(frame)) return damage("fails its checksum");
  stored::RunRecord record;
  if (!record.ParseFromArray(frame.payload.data(),
                             static_cast<int>(frame.payload.size()))) {
    return damage("cannot be decoded");
  }
  if (matches_hash_ || record.has_header() != (size_ == 0)) {
    return damage("is out of place");
  }
  size_ = frame.offset + std::ssize(frame.bytes);
  if (record.matches_hash().size() == sizeof(Hash)) {
    std::ranges::copy(record.matches_hash(), matches_hash_.emplace().begin());
    return absl::OkStatus();
  }
  size_before_end_ = size_;
  if (record.has_header()) {
    header_.Swap(record.mutable_header());
  } else if (record.has_played_micros() && record.played_micros() >= 0) {
    played_ = std::chrono::microseconds(record.played_micros());
  } else {
    return damage("is of no known kind");
  }
  return absl::OkStatus();
}

absl::Status RunFile::RecordTime(Folder& folder,
                                 std::chrono::microseconds played) {
  stored::RunRecord record;
  record.set_played_micros(played.count());
  played_ = played;
  return folder.Append(kRunFile, chain_.Extend(record.SerializeAsString()));
}

absl::Status RunFile::RecordEnd(Folder& folder, const Hash& matches_hash) {
  stored::RunRecord record;
  record.set_matches_hash(matches_hash.data(), matches_hash.size());
  RETURN_IF_ERROR(
      folder.Append(kRunFile, chain_.Extend(record.SerializeAsString())));
  matches_hash_ = matches_hash;
  return absl::OkStatus();
}

absl::Status RunFile::Trim(Folder& folder, bool keep_end) const {
  return folder.Truncate(kRunFile, keep_end ? size_ : size_before_end_);
}

}  // namespace unoref
