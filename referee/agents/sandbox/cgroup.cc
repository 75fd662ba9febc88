#include "referee/agents/sandbox/cgroup.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <fstream>
#include <optional>

#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"

namespace unoref {

namespace {

namespace fs = std::filesystem;

constexpr const char* kCgroupRoot = "/sys/fs/cgroup";
// For the init and bubblewrap, and so that the polling usually comes first.
constexpr int64_t kSpareMemory = 64 * kMiB;

constexpr int kWeightOfACore = 400;

fs::path OwnCgroup() {
  std::ifstream list("/proc/self/cgroup");
  for (std::string line; std::getline(list, line);) {
    if (line.starts_with("0::/")) return fs::path(kCgroupRoot) / line.substr(4);
  }
  return kCgroupRoot;
}

template <typename... Words>
bool Set(const fs::path& file, const Words&... words) {
  return static_cast<bool>(std::ofstream(file)
                           << absl::StrCat(words...) << std::flush);
}

std::optional<fs::path> TakeDelegatedCgroup() {
  fs::path own = OwnCgroup();
  char mark = 0;
  if (getxattr(own.c_str(), "user.delegate", &mark, 1) != 1 || mark != '1')
    return std::nullopt;
  mkdir((own / "referee").c_str(), 0755);
  // A process may fork while the others are moved.
  for (int tries = 0; tries < 10; ++tries) {
    std::ifstream processes(own / "cgroup.procs");
    for (pid_t pid = 0; processes >> pid;)
      Set(own / "referee/cgroup.procs", pid);
    if (!Set(own / "cgroup.subtree_control", "+memory")) continue;
    // A user's own systemd may not have been given this one.
    Set(own / "cgroup.subtree_control", "+cpu");
    Set(own / "referee/cpu.weight", kWeightOfACore);
    return own;
  }
  return std::nullopt;
}

const std::optional<fs::path>& DelegatedCgroup() {
  static const auto* const kGroup = new std::optional(TakeDelegatedCgroup());
  return *kGroup;
}

}  // namespace

bool Cgroup::Available() { return DelegatedCgroup().has_value(); }

std::unique_ptr<Cgroup> Cgroup::Make(Job job, const Caps& caps) {
  if (!Available()) return nullptr;
  const fs::path path = *DelegatedCgroup() / ("sandbox-" + RandomId());
  if (mkdir(path.c_str(), 0755) != 0) return nullptr;
  std::unique_ptr<Cgroup> group(new Cgroup(path));
  if (!Set(path / "memory.max", caps.MaxMemory(job) + kSpareMemory))
    return nullptr;
  Set(path / "memory.swap.max", 0);
  Set(path / "memory.oom.group", 1);
  // A quota would stall a bot in mid-decision. A weight only matters under
  // load.
  Set(path / "cpu.weight",
      job == Job::kBuild ? 10 : kWeightOfACore * std::min(caps.cores, 25));
  return group;
}

Cgroup::~Cgroup() { rmdir(path_.c_str()); }

std::string Cgroup::Enter() const {
  return absl::StrCat("echo $$ >", ShellWord((path_ / "cgroup.procs").native()),
                      " && ");
}

bool Cgroup::KilledForMemory() const {
  // `oom` counts only its own limit, and not that of a group above it.
  std::ifstream events(path_ / "memory.events");
  std::string name;
  for (int64_t count = 0; events >> name >> count;) {
    if (name == "oom") return count > 0;
  }
  return false;
}

int64_t UsableMebibytes() {
  int64_t least = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  for (fs::path group = OwnCgroup(); group.native().starts_with(kCgroupRoot);
       group = group.parent_path()) {
    if (int64_t most = 0; std::ifstream(group / "memory.max") >> most)
      least = std::min(least, most);
  }
  return least / kMiB;
}

}  // namespace unoref
