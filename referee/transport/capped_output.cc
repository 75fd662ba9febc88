#include "referee/transport/capped_output.h"

#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "referee/text/display.h"

namespace unoref {
namespace {

constexpr int64_t kHeadSize = int64_t{512} << 10;
constexpr size_t kTailSize = size_t{64} << 10;

}  // namespace

CappedOutput::CappedOutput(int fd)
    : fd_(fd),
      head_size_(std::clamp<int64_t>(lseek(fd, 0, SEEK_END), 0, kHeadSize)) {}

void CappedOutput::Write(absl::string_view bytes) {
  const absl::string_view head = bytes.substr(0, kHeadSize - head_size_);
  if (!head.empty()) {
    std::ignore = pwrite(fd_, head.data(), head.size(), head_size_);
    head_size_ += std::ssize(head);
    bytes.remove_prefix(head.size());
  }
  if (bytes.empty()) return;
  if (tail_.size() > 4 * kTailSize) tail_.erase(0, tail_.size() - kTailSize);
  absl::StrAppend(&tail_, bytes);
  needs_flush_ = true;
}

void CappedOutput::Flush() {
  if (!needs_flush_) return;
  needs_flush_ = false;
  const std::string end = tail_.size() <= kTailSize
                              ? tail_
                              : "\n[unoref left out some output here]\n" +
                                    tail_.substr(tail_.size() - kTailSize);
  std::ignore = pwrite(fd_, end.data(), end.size(), kHeadSize);
  std::ignore = ftruncate(fd_, kHeadSize + std::ssize(end));
}

std::string LastOutput(int fd) {
  constexpr int64_t kBytes = 4096;
  constexpr size_t kLines = 20;
  std::string bytes(kBytes, '\0');
  const int64_t start = std::max<int64_t>(lseek(fd, 0, SEEK_END) - kBytes, 0);
  bytes.resize(std::max<ssize_t>(pread(fd, bytes.data(), kBytes, start), 0));
  const std::vector<absl::string_view> lines =
      absl::StrSplit(bytes, '\n', absl::SkipWhitespace());
  std::string text;
  for (size_t i = lines.size() - std::min(lines.size(), kLines);
       i < lines.size(); ++i) {
    absl::StrAppend(
        &text, "\n  | ",
        PrintableLines(absl::StripTrailingAsciiWhitespace(lines[i])));
  }
  return text;
}

}  // namespace unoref
