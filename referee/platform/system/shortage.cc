#include "referee/platform/system/shortage.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdio>
#include <exception>
#include <fstream>
#include <shared_mutex>
#include <vector>

#include "referee/platform/system/descriptor.h"
#include "referee/platform/system/sockets.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

template <typename... Remedy>
absl::Status Shortage(absl::string_view what, const Remedy&... remedy) {
  return absl::UnavailableError(
      absl::StrCat("this machine is short of ", what,
                   ", which is no agent's fault: ", remedy...));
}

// "ulimit -n is 1,024", in the shell's own unit.
template <typename Resource>
std::string Ulimit(Resource resource, const char* flag, int unit = 1) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  return absl::StrCat(
      "ulimit ", flag, " is ",
      limit.rlim_cur == RLIM_INFINITY
          ? "unlimited"
          : WithCommas(static_cast<int64_t>(limit.rlim_cur) / unit));
}

absl::Status CheckFiles(int count) {
  std::vector<Descriptor> files;
  while (std::ssize(files) < count) {
    if (files.emplace_back(open("/", O_PATH | O_CLOEXEC)).valid()) continue;
    if (errno == ENFILE)
      return Shortage("open files", "raise sysctl fs.file-max");
    return Shortage("open files", Ulimit(RLIMIT_NOFILE, "-n"),
                    "; raise it to 64, and 5 more for each agent");
  }
  return absl::OkStatus();
}

absl::Status CheckMemory(size_t size) {
  // It is never touched, so only a limit can refuse it.
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    return Shortage("memory", Ulimit(RLIMIT_AS, "-v", 1024), " and ",
                    Ulimit(RLIMIT_DATA, "-d", 1024),
                    "; raise them, or free some");
  }
  munmap(memory, size);
  return absl::OkStatus();
}

// They count as processes do. std::thread cannot be given a small stack.
absl::Status CheckThreads(int count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{256} << 10);
  std::shared_mutex gate;
  const auto wait = [](void* locked) -> void* {
    const std::shared_lock lock(*static_cast<std::shared_mutex*>(locked));
    return nullptr;
  };
  std::vector<pthread_t> threads;
  gate.lock();
  for (pthread_t thread = {};
       std::ssize(threads) < count &&
       pthread_create(&thread, &attributes, wait, &gate) == 0;) {
    threads.push_back(thread);
  }
  gate.unlock();
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  if (std::ssize(threads) == count) return absl::OkStatus();
  return Shortage("processes and threads", Ulimit(RLIMIT_NPROC, "-u"),
                  "; raise it, or any limit of the container (--pids-limit) or "
                  "the service (TasksMax)");
}

absl::Status CheckPorts() {
  if (ReservePort().ok() || errno != EADDRINUSE) return absl::OkStatus();
  return Shortage("ports", "widen sysctl net.ipv4.ip_local_port_range");
}

int64_t CountOomKills() {
  std::ifstream counts("/proc/vmstat");
  std::string name;
  for (int64_t count = 0; counts >> name >> count;) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

// The line to print for the exception in flight, if it is a shortage.
const char* DescribeException() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    return "unoref: this machine is short of memory; raise ulimit -v, or free "
           "some. Any run can be resumed.\n";
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::resource_unavailable_try_again) {
      return "unoref: this machine is short of threads, or of memory for one; "
             "raise ulimit -u or ulimit -v. Any run can be resumed.\n";
    }
  } catch (...) {
    return nullptr;
  }
  return nullptr;
}

}  // namespace

absl::Status CheckHeadroom(const Headroom& wanted) {
  absl::Status status = CheckFiles(wanted.files);
  if (status.ok())
    status = CheckMemory(static_cast<size_t>(wanted.mebibytes) << 20);
  if (status.ok()) status = CheckThreads(wanted.threads);
  return status.ok() ? CheckPorts() : status;
}

OomWatch::OomWatch() : forgotten_(CountOomKills()), at_last_tick_(forgotten_) {}

void OomWatch::Tick() {
  forgotten_ =
      std::exchange(at_last_tick_, std::max(at_last_tick_, CountOomKills()));
}

absl::Status OomWatch::Check() const {
  if (CountOomKills() <= forgotten_) return absl::OkStatus();
  return Shortage("memory",
                  "the kernel has just killed a process; free some, or raise "
                  "any limit of the container (--memory) or the service "
                  "(MemoryMax)");
}

void ExitOnShortage(int status) {
  static const int kStatus = status;
  static const std::terminate_handler kUsual = std::set_terminate([] {
    if (const char* line = DescribeException()) {
      std::fputs(line, stderr);
      _exit(kStatus);
    }
    kUsual();
  });
}

}  // namespace unoref
