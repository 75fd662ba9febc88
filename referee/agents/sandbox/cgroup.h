#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "referee/agents/sandbox/caps.h"
namespace unoref {

// A control group (version 2) for one sandbox, in which the kernel enforces its
// caps at once. The init's polling goes on, since it can name a cap before the
// kernel kills.
class Cgroup {
 public:
  // Null unless this process's own group is delegated to it, as by systemd's
  // Delegate=yes. The first call moves that group's processes into a child,
  // since a group that has processes cannot share its controllers out.
  static std::unique_ptr<Cgroup> Make(Job job, const Caps& caps);
  static bool Available();

  Cgroup(const Cgroup&) = delete;
  Cgroup& operator=(const Cgroup&) = delete;
  // Its processes must have ended.
  ~Cgroup();

  // The start of a shell command that moves the shell in.
  std::string Enter() const;
  bool KilledForMemory() const;

 private:
  explicit Cgroup(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path path_;
};

// The machine's memory in MiB, or less if this process's groups limit it.
int64_t UsableMebibytes();

}  // namespace unoref
