#include "referee/system/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <map>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "referee/system/installation.h"
#include "referee/system/warden.h"

namespace unoref {
namespace {

std::vector<std::string> Environment(const std::vector<std::string>& more) {
  // Python would otherwise keep its last words in a buffer.
  std::map<std::string, std::string> variables = {{"PYTHONUNBUFFERED", "1"},
                                                  {"PATH", "/usr/bin:/bin"}};
  const auto set = [&](absl::string_view entry) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(entry, absl::MaxSplits('=', 1));
    variables[parts.first] = parts.second;
  };
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!absl::StartsWith(*entry, "UNOREF_")) set(*entry);
  }
  for (const std::string& entry : more) set(entry);
  // So that `cmd:unoref agent random` works from a build folder too.
  variables["PATH"] += ":" + ProgramPath().parent_path().native();

  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) {
    entries.push_back(absl::StrCat(name, "=", value));
  }
  return entries;
}

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns 0 or an errno.
int SpawnWarden(const Process::Launch& launch, int lifeline, pid_t& pid) {
  // Above the numbers that they are about to be given.
  const Descriptor high_lifeline(fcntl(lifeline, F_DUPFD_CLOEXEC, 10));
  const Descriptor high_output(fcntl(launch.output_fd, F_DUPFD_CLOEXEC, 10));
  const Descriptor high_passed(fcntl(launch.passed_fd, F_DUPFD_CLOEXEC, 10));
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, high_lifeline.get(), kLifelineFd);
  if (high_output.valid()) {
    posix_spawn_file_actions_adddup2(&files, high_output.get(), kOutputFd);
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      posix_spawn_file_actions_addopen(&files, fd, "/dev/null", O_RDWR, 0);
    }
  } else {
    posix_spawn_file_actions_addclose(&files, kOutputFd);
  }
  if (high_passed.valid()) {
    posix_spawn_file_actions_adddup2(&files, high_passed.get(), kPassedFd);
  } else {
    posix_spawn_file_actions_addclose(&files, kPassedFd);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, kPassedFd + 1);
  posix_spawn_file_actions_addchdir_np(&files, launch.directory.c_str());

  // In a session of its own, no signal to the referee's group reaches it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> arguments = {std::string(kWardenName),
                                        launch.command, launch.scratch_folder};
  std::vector<std::string> environment = Environment(launch.environment);
  const int error =
      posix_spawn(&pid, kThisProgram, &files, &attributes,
                  Pointers(arguments).data(), Pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Process>> Process::Start(const Launch& launch) {
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return SystemError("make", "a pipe");
  const Descriptor wardens_end(ends[0]);
  Descriptor lifeline(ends[1]);
  pid_t pid = 0;
  errno = SpawnWarden(launch, wardens_end.get(), pid);
  if (errno != 0) return SystemError("start a command in", launch.directory);
  return std::unique_ptr<Process>(new Process(pid, std::move(lifeline)));
}

Process::~Process() {
  Stop();
  while (!exit_status_ && waitpid(warden_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<int> Process::ExitStatus() {
  int status = 0;
  if (!exit_status_ && waitpid(warden_, &status, WNOHANG) != 0) {
    exit_status_ = ShellStatus(status);
  }
  return exit_status_;
}

int Process::Wait() {
  while (!ExitStatus())
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return *exit_status_;
}

std::string DescribeExit(int status) {
  const char* signal = status > 128 ? sigabbrev_np(status - 128) : nullptr;
  return absl::StrCat("exited with status ", status,
                      signal ? absl::StrCat(" (SIG", signal, ")") : "");
}

}  // namespace unoref
