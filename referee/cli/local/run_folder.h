// Run folders as commands meet them: new ones, and ones to read.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "referee/play/log/disk_folder.h"
#include "replay/audit/audit.h"

namespace unoref {

// Where started agents' output goes, inside a run folder.
inline constexpr const char* kAgentsFolder = "agents";

bool IsNewOrEmpty(const std::string& path);

// A folder that is locked and was empty.
class NewRunFolder {
 public:
  // Refuses a path that holds anything, and writes nothing.
  static absl::Status Check(const std::string& path);

  // With an empty path it makes runs/<date and time>, linked from runs/latest.
  static absl::StatusOr<NewRunFolder> CreateEmpty(const std::string& path);
  static absl::StatusOr<NewRunFolder> Create(const std::string& path,
                                             const stored::Header& header);

  DiskFolder& folder() { return *folder_; }

  // Takes it all back, for a run that never began.
  void Discard();

 private:
  NewRunFolder() = default;

  std::unique_ptr<DiskFolder> folder_;
  bool made_folder_ = false;
  bool linked_ = false;
  std::string previous_latest_;
};

// A run folder and its header, for reading matches from.
struct OpenRun {
  static absl::StatusOr<OpenRun> Open(const std::string& path);

  const Plan& plan() const { return *state.plan; }

  std::unique_ptr<DiskFolder> folder;
  RunState state;  // With no results.
};

// Errors name the folder.
absl::StatusOr<Audit> AuditFolder(const DiskFolder& folder);

// The same, but any problem is an error too.
absl::StatusOr<RunState> ReadSoundRun(const std::string& path);

}  // namespace unoref
