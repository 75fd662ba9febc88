#ifndef REFEREE_TRANSPORT_CAPPED_OUTPUT_H_
#define REFEREE_TRANSPORT_CAPPED_OUTPUT_H_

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

// The last lines of such a file, indented and safe for a terminal.
std::string LastOutput(int fd);

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_CAPPED_OUTPUT_H_
