#include "referee/agents/sandbox/system_calls.h"

#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <memory>
#include <vector>

#include "absl/strings/str_split.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {
namespace {

struct Denial {
  absl::string_view calls;  // With spaces between them.
  int error;
  std::vector<scmp_arg_cmp> conditions = {};
};

scmp_arg_cmp HasBits(unsigned argument, uint64_t bits) {
  return {argument, SCMP_CMP_MASKED_EQ, bits, bits};
}

// ENOSYS makes a library fall back on an older call.
std::vector<Denial> Denials() {
  std::vector<Denial> denials = {
      // New namespaces. A filter cannot read the flags of clone3.
      {"unshare setns mount umount2 pivot_root chroot fsopen open_tree", EPERM},
      {"clone", EPERM, {HasBits(0, CLONE_NEWUSER)}},
      {"clone3", ENOSYS},
      // Parts of the kernel that are shared, or often at fault.
      {"add_key keyctl request_key syslog bpf perf_event_open userfaultfd "
       "io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_getfd",
       ENOSYS},
      // Memory that would be neither a process's own nor a file in /tmp.
      {"memfd_create memfd_secret shmget msgget semget mq_open", ENOSYS},
      {"mmap", EPERM, {HasBits(3, MAP_SHARED | MAP_ANONYMOUS)}},
      // Ways to hinder the init, or to get more of the scheduler.
      {"setsid setpriority ioprio_set sched_setaffinity sched_setattr "
       "sched_setparam sched_setscheduler",
       EPERM},
      {"prlimit64", EPERM, {{0, SCMP_CMP_NE, 0, 0}}},
      // Some families, such as AF_VSOCK, reach past a network namespace.
      {"socket socketpair", EAFNOSUPPORT, {{0, SCMP_CMP_GT, AF_NETLINK, 0}}},
  };
  for (uint64_t family = AF_INET + 1; family < AF_NETLINK; ++family) {
    if (family == AF_INET6) continue;
    denials.push_back(
        {"socket socketpair", EAFNOSUPPORT, {{0, SCMP_CMP_EQ, family, 0}}});
  }
  return denials;
}

}  // namespace

absl::Status RestrictSystemCalls() {
  // A call in another architecture's convention is fatal.
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(
      seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  for (const auto& [calls, error, conditions] : Denials()) {
    for (const absl::string_view call : absl::StrSplit(calls, ' ')) {
      errno = -seccomp_rule_add_array(
          filter.get(), SCMP_ACT_ERRNO(error),
          seccomp_syscall_resolve_name(std::string(call).c_str()),
          conditions.size(), conditions.data());
      if (errno != 0) return SystemError("deny the system call", call);
    }
  }
  errno = -seccomp_load(filter.get());
  return errno == 0 ? absl::OkStatus()
                    : SystemError("load", "a seccomp filter");
}

}  // namespace unoref
