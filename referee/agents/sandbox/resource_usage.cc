#include "referee/agents/sandbox/resource_usage.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include <cmath>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {
namespace {

// Fields of a `stat` file, counted from the one after the name.
constexpr size_t kStateField = 0;
constexpr size_t kTimeFields = 11;  // User and system, then its children's.
constexpr size_t kThreadsField = 17;

// The paths in a folder of /proc that are processes or threads.
std::vector<std::string> Numbered(const std::string& folder) {
  std::vector<std::string> paths;
  DIR* listing = opendir(folder.c_str());
  if (listing == nullptr) return paths;
  while (const dirent* entry = readdir(listing)) {
    if (absl::ascii_isdigit(entry->d_name[0])) {
      paths.push_back(absl::StrCat(folder, "/", entry->d_name));
    }
  }
  closedir(listing);
  return paths;
}

// Empty if the process has gone.
std::string Read(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  file.Read(4096, text);
  return text;
}

std::vector<std::string> ReadStat(const std::string& folder) {
  const std::string text = Read(folder + "/stat");
  std::vector<std::string> fields =
      absl::StrSplit(text.substr(text.rfind(')') + 1), ' ', absl::SkipEmpty());
  fields.resize(kThreadsField + 1);
  return fields;
}

int64_t Number(const std::string& text, size_t start = 0) {
  return std::strtoll(text.c_str() + start, nullptr, 10);
}

// The bytes in a line such as "RssAnon:  12 kB".
std::optional<int64_t> Bytes(const std::string& text, absl::string_view key) {
  const size_t line = text.find(absl::StrCat("\n", key, ":"));
  if (line == std::string::npos) return std::nullopt;
  return Number(text, line + key.size() + 2) * 1024;
}

// A page that a fork left in several processes counts in each of them, unless
// `exactly`, which is slow.
int64_t OwnMemory(const std::string& process, bool exactly) {
  std::string folder = process;
  std::string status = Read(folder + "/status");
  if (!Bytes(status, "RssAnon")) {
    // The first thread has ended, and tells nothing. Another may live on.
    for (const std::string& thread : Numbered(process + "/task")) {
      folder = thread;
      status = Read(folder + "/status");
      if (Bytes(status, "RssAnon")) break;
    }
  }
  const std::string shares = exactly ? Read(folder + "/smaps_rollup") : "";
  return Bytes(shares, "Pss_Anon")
             .value_or(Bytes(status, "RssAnon").value_or(0)) +
         Bytes(status, "VmSwap").value_or(0) +
         Bytes(status, "VmPTE").value_or(0);
}

struct Tmpfs {
  int64_t bytes = 0;
  bool full = false;
};

Tmpfs Measure(const char* path) {
  struct statvfs use = {};
  if (statvfs(path, &use) != 0) return {};
  // Even an empty file takes a kilobyte of the kernel's memory.
  return {static_cast<int64_t>((use.f_blocks - use.f_bfree) * use.f_frsize +
                               (use.f_files - use.f_ffree) * 1024),
          use.f_bfree == 0};
}

}  // namespace

ResourceUsage::ResourceUsage() {
  int64_t ticks = 0;
  for (std::string& process : Numbered("/proc")) {
    const std::vector<std::string> stat = ReadStat(process);
    for (size_t i = 0; i < 4; ++i) ticks += Number(stat[kTimeFields + i]);
    if (process == "/proc/1") continue;
    threads_ += Number(stat[kThreadsField]);
    processes_.push_back(std::move(process));
  }
  const std::chrono::nanoseconds second = std::chrono::seconds(1);
  rough_memory_ = Memory(/*exactly=*/false);
  processor_time_ = second / sysconf(_SC_CLK_TCK) * ticks;
}

std::optional<std::string> ResourceUsage::FindBreach(Job job,
                                                     const Caps& caps) const {
  const Tmpfs temporary = Measure("/tmp");
  const Tmpfs folder = job == Job::kBuild ? Measure(kBotFolder) : Tmpfs();
  if (threads_ > kMaxThreads) {
    return PassedCap(kMaxThreads, "processes and threads");
  }
  if (temporary.full) return PassedCap(MaxTemporary(job) / kMiB, "MiB in /tmp");
  if (folder.full) return PassedGrowthCap();
  const int64_t room = caps.MaxMemory(job) - temporary.bytes - folder.bytes;
  if (rough_memory_ > room && Memory(/*exactly=*/true) > room)
    return PassedCap(caps.MaxMemory(job) / kMiB, "MiB of memory");
  return std::nullopt;
}

int64_t ResourceUsage::Memory(bool exactly) const {
  int64_t sum = 0;
  for (const auto& process : processes_) sum += OwnMemory(process, exactly);
  return sum;
}

int64_t MemoryOfTree(pid_t root) {
  int64_t sum = 0;
  for (std::vector<std::string> pids = {absl::StrCat(root)}; !pids.empty();) {
    const std::string process = "/proc/" + pids.back();
    pids.pop_back();
    sum += OwnMemory(process, /*exactly=*/false);
    for (const std::string& thread : Numbered(process + "/task")) {
      for (const absl::string_view child : absl::StrSplit(
               Read(thread + "/children"), ' ', absl::SkipWhitespace()))
        pids.emplace_back(child);
    }
  }
  return sum;
}

ThreadTimes ThreadTimes::Read(const std::string& proc) {
  ThreadTimes times;
  for (const std::string& process : Numbered(proc)) {
    for (const std::string& thread : Numbered(process + "/task")) {
      const std::string text = unoref::Read(thread + "/schedstat");
      times.threads[thread] = {
          std::chrono::nanoseconds(Number(text)),
          std::chrono::nanoseconds(Number(text, text.find(' ') + 1))};
    }
  }
  return times;
}

ThreadTimes::Thread ThreadTimes::Since(const ThreadTimes& earlier) const {
  Thread since = {};
  for (const auto& [name, now] : threads) {
    const auto found = earlier.threads.find(name);
    const Thread before =
        found == earlier.threads.end() ? Thread() : found->second;
    since.running += now.running - before.running;
    since.waiting = std::max(since.waiting, now.waiting - before.waiting);
  }
  return since;
}

void ResourceUsage::LimitWeight(int cores) const {
  std::vector<id_t> busy;
  for (const std::string& process : processes_) {
    for (const std::string& thread : Numbered(process + "/task")) {
      if (ReadStat(thread)[kStateField] != "R") continue;
      busy.push_back(Number(thread, thread.rfind('/') + 1));
    }
  }
  // An honest runtime's compilers and collectors are fewer.
  if (std::ssize(busy) < 4 * (cores + 1)) return;
  // Each step of niceness divides a thread's weight by 1.25.
  const int niceness = std::log(busy.size() / (cores + 1.0)) / std::log(1.25);
  for (const id_t thread : busy) setpriority(PRIO_PROCESS, thread, niceness);
}

}  // namespace unoref
