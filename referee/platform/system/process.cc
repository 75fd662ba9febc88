#include "referee/platform/system/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <map>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "referee/platform/system/installation.h"
#include "referee/platform/system/reaper.h"

namespace unoref {
namespace {

// Makes `unoref` this very program, and hides no more of the user's own
// programs than that takes.
std::string SearchPath(const std::string& users) {
  std::vector<std::string> folders = absl::StrSplit(users, ':');
  const auto first = std::ranges::find_if(folders, [](const auto& folder) {
    return access((folder + "/unoref").c_str(), X_OK) == 0;
  });
  if (std::error_code error;
      first == folders.end() || !first->starts_with('/') ||
      !std::filesystem::equivalent(*first + "/unoref", kThisProgram, error)) {
    folders.insert(first, ProgramPath().parent_path());
  }
  if (const auto conda = CondaPrefix()) folders.push_back(*conda / "bin");
  return absl::StrJoin(folders, ":");
}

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
  variables["PATH"] = SearchPath(variables["PATH"]);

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
int SpawnReaper(const Process::Launch& launch, int stop_pipe, pid_t& pid) {
  if (access((launch.directory + "/.").c_str(), X_OK) != 0) return errno;
  // Above the numbers that they are about to be given.
  int error = 0;
  const auto raise = [&](int fd) {
    Descriptor high(fcntl(fd, F_DUPFD_CLOEXEC, 10));
    if (fd >= 0 && !high.valid()) error = errno;
    return high;
  };
  const Descriptor high_stop_pipe = raise(stop_pipe);
  const Descriptor high_output = raise(launch.output_fd);
  const Descriptor high_passed = raise(launch.passed_fd);
  if (error != 0) return error;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, high_stop_pipe.get(), kStopPipeFd);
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

  // In a session of its own, no signal to the referee's group reaches it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> arguments = {std::string(kReaperName),
                                        launch.command, launch.directory,
                                        launch.scratch_folder};
  std::vector<std::string> environment = Environment(launch.environment);
  error = posix_spawn(&pid, kThisProgram, &files, &attributes,
                      Pointers(arguments).data(), Pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Process>> Process::Start(const Launch& launch) {
  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return SystemError("make", "a pipe");
  const Descriptor reapers_end(ends[0]);
  Descriptor stop_pipe(ends[1]);
  pid_t pid = 0;
  errno = SpawnReaper(launch, reapers_end.get(), pid);
  if (errno != 0) return SystemError("start a command in", launch.directory);
  return std::unique_ptr<Process>(new Process(pid, std::move(stop_pipe)));
}

Process::~Process() {
  Stop();
  while (!exit_status_ && waitpid(reaper_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<int> Process::ExitStatus() {
  int status = 0;
  if (!exit_status_ && waitpid(reaper_, &status, WNOHANG) != 0) {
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
  // sigabbrev_np knows them all, but only from glibc 2.32.
  static const std::map<int, const char*> kSignals = {
      {SIGHUP, "HUP"},   {SIGINT, "INT"},   {SIGQUIT, "QUIT"},
      {SIGILL, "ILL"},   {SIGTRAP, "TRAP"}, {SIGABRT, "ABRT"},
      {SIGBUS, "BUS"},   {SIGFPE, "FPE"},   {SIGKILL, "KILL"},
      {SIGUSR1, "USR1"}, {SIGSEGV, "SEGV"}, {SIGUSR2, "USR2"},
      {SIGPIPE, "PIPE"}, {SIGALRM, "ALRM"}, {SIGTERM, "TERM"},
      {SIGXCPU, "XCPU"}, {SIGXFSZ, "XFSZ"}, {SIGSYS, "SYS"}};
  std::string text = absl::StrCat("exited with status ", status);
  if (const auto signal = kSignals.find(status - 128);
      signal != kSignals.end()) {
    absl::StrAppend(&text, " (SIG", signal->second, ")");
  }
  return text;
}

}  // namespace unoref
