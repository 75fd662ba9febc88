#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace unoref {

// Keeps the first 512 KiB of an agent's output in a file, and the last 64 KiB.
// A write that fails is dropped: a full disk must not block the agent.
class CappedOutput {
 public:
  // Borrows `fd`, and goes on after what the file already holds.
  explicit CappedOutput(int fd);

  void Write(absl::string_view bytes);

  // The end is kept in memory until this is called.
  void Flush();
  bool needs_flush() const { return needs_flush_; }

 private:
  int fd_;
  int64_t head_size_;
  std::string tail_;
  bool needs_flush_ = false;
};

// The last bytes of such a file.
std::string ReadEnd(int fd, int64_t size);

// Its last lines, indented and safe for a terminal.
std::string LastOutput(int fd);

// The same, with its first lines too, where a compiler puts the first error.
std::string FirstAndLastOutput(int fd);

// The SDKs print "NAME threw an exception" and a traceback. This is the first
// such, or "".
std::string FirstException(const std::string& path);

// What explains an answer with no action: the traceback that its note is the
// heading of, for which this waits a moment, or else the last lines and
// the note.
std::string OutputAbout(const std::string& path, absl::string_view note);

}  // namespace unoref
