#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "referee/platform/system/process.h"

namespace unoref {

// A PostgreSQL of our own in `data`/postgres, with its socket there and no
// port. It stops with this process, even after SIGKILL. For one thread.
class PrivatePostgres {
 public:
  // Makes the cluster if need be. It takes connections a moment later.
  static absl::StatusOr<std::unique_ptr<PrivatePostgres>> Start(
      const std::string& data);
  // Shuts it down cleanly.
  ~PrivatePostgres();

  bool running() const { return process_ && !process_->ExitStatus(); }
  // Starts it again if it has died.
  absl::Status KeepRunning();

  std::string url() const;
  // The end of its log, as indented lines.
  std::string Diagnostics() const;

 private:
  PrivatePostgres() = default;

  std::string folder_;
  std::string script_;
  Descriptor directory_;
  Descriptor log_;
  std::unique_ptr<Process> process_;
};

}  // namespace unoref
