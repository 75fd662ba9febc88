#include "referee/platform/system/capped_output.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"
#include "referee/platform/system/descriptor.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"

namespace unoref {
namespace {

constexpr int64_t kHeadSize = int64_t{512} << 10;
constexpr size_t kTailSize = size_t{64} << 10;
constexpr size_t kLines = 24;

using Lines = std::vector<absl::string_view>;

std::string Indented(absl::Span<const absl::string_view> lines) {
  std::string text;
  for (const absl::string_view line : lines) {
    absl::StrAppend(&text, "\n  | ",
                    PrintableLines(Shortened(
                        absl::StripTrailingAsciiWhitespace(line), 4096)));
  }
  return text;
}

bool IsHeading(absl::string_view line) {
  return absl::StrContains(line.substr(0, 32), " threw an exception");
}

std::string Traceback(const Descriptor& file, absl::string_view first_word) {
  const std::string bytes = ReadEnd(file.get(), 2 * kHeadSize);
  const Lines lines = absl::StrSplit(bytes, '\n', absl::SkipWhitespace());
  const auto first = std::ranges::find_if(lines, [&](absl::string_view line) {
    return IsHeading(line) && absl::StartsWith(line, first_word);
  });
  if (first == lines.end()) return "";
  const auto end = std::find_if(first + 1, lines.end(), IsHeading);
  return Indented(absl::MakeSpan(&*first, end - first).subspan(0, kLines));
}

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

std::string ReadEnd(int fd, int64_t size) {
  std::string bytes(size, '\0');
  const int64_t start = std::max<int64_t>(lseek(fd, 0, SEEK_END) - size, 0);
  bytes.resize(std::max<ssize_t>(pread(fd, bytes.data(), size, start), 0));
  return bytes;
}

std::string LastOutput(int fd) {
  const std::string bytes = ReadEnd(fd, 4096);
  const Lines lines = absl::StrSplit(bytes, '\n', absl::SkipWhitespace());
  return Indented(absl::MakeSpan(lines).last(std::min(lines.size(), kLines)));
}

std::string FirstAndLastOutput(int fd) {
  const std::string bytes = ReadEnd(fd, 2 * kHeadSize);
  Lines lines = absl::StrSplit(bytes, '\n', absl::SkipWhitespace());
  if (lines.size() > 2 * kLines) {
    lines[kLines] = "[...]";
    lines.erase(lines.begin() + kLines + 1, lines.end() - kLines / 2);
  }
  return Indented(lines);
}

std::string FirstException(const std::string& path) {
  return Traceback(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), "");
}

std::string OutputAbout(const std::string& path, absl::string_view note) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  for (int tries = 0; tries < 20 && file.valid() && IsHeading(note); ++tries) {
    std::string lines = Traceback(file, note.substr(0, note.find(' ')));
    if (!lines.empty()) return lines;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return LastOutput(file.get()) +
         (note.empty() ? "" : Indented({Printable(note)}));
}

}  // namespace unoref
