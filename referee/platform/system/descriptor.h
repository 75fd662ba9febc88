#pragma once

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace unoref {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (valid()) close(fd_);
  }

  bool valid() const { return fd_ >= 0; }
  int get() const { return fd_; }
  int Release() { return std::exchange(fd_, -1); }

  // A short path by which this process can open the same file again.
  std::string path() const { return absl::StrCat("/proc/self/fd/", fd_); }

  // Appends to `out` until it has `size` more bytes or the file ends, or
  // returns false and leaves the cause in errno.
  bool Read(size_t size, std::string& out) const {
    // A piece at a time, since `size` may be a limit far above what there is.
    while (size > 0) {
      const size_t filled = out.size();
      out.resize(filled + std::min(size, size_t{1} << 16));
      const ssize_t count = read(fd_, &out[filled], out.size() - filled);
      out.resize(filled + std::max<ssize_t>(count, 0));
      if (count == 0 || (count < 0 && errno != EINTR)) return count == 0;
      size -= out.size() - filled;
    }
    return true;
  }

  // Writes all of `bytes`, or returns false and leaves the cause in errno.
  bool Write(absl::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(fd_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) bytes.remove_prefix(written);
    }
    return true;
  }

 private:
  int fd_ = -1;
};

// The failure of the last system call, as "cannot VERB OBJECT: cause".
inline absl::Status SystemError(absl::string_view verb,
                                absl::string_view object) {
  const int error = errno;
  const bool missing = error == ENOENT || error == ENOTDIR;
  return {
      missing ? absl::StatusCode::kNotFound : absl::StatusCode::kUnavailable,
      absl::StrCat("cannot ", verb, " ", object, ": ",
                   std::generic_category().message(error),
                   error == EMFILE ? "; raise ulimit -n" : "")};
}

}  // namespace unoref
