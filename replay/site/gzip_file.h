#pragma once

#include <zlib.h>

#include <filesystem>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {

// A new compressed file. `Close` tells the first thing that went wrong.
class GzipFile {
 public:
  explicit GzipFile(std::filesystem::path path)
      : path_(std::move(path)), file_(gzopen(path_.c_str(), "wbe"), gzclose) {
    Check(file_ != nullptr);
  }

  void Write(absl::string_view bytes) {
    if (!status_.ok()) return;
    Check(gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
  }

  absl::Status Close() {
    if (status_.ok()) Check(gzclose(file_.release()) == Z_OK);
    return status_;
  }

 private:
  void Check(bool done) {
    if (!done) status_ = SystemError("write", path_.string());
  }

  const std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  absl::Status status_;
};

}  // namespace unoref
