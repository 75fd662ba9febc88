#include "referee/platform/system/reaper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <vector>

#include "absl/strings/numbers.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds kGrace(500);  // Between SIGTERM and SIGKILL.
constexpr milliseconds kFlushInterval(100);

// Orphans become children of a subreaper, so repeating this reaches them all.
void KillChildren() {
  std::error_code error;
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc", error)) {
    pid_t pid = 0;
    if (!absl::SimpleAtoi(entry.path().filename().native(), &pid)) continue;
    std::string stat;
    std::getline(std::ifstream(entry.path() / "stat"), stat, '\0');
    // The fields are: pid (name) state parent ...
    std::istringstream fields(stat.substr(stat.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (fields >> state >> parent && parent == getpid()) kill(pid, SIGKILL);
  }
}

// Libraries leave some of the referee's files open across an exec.
void CloseInheritedFiles() {
  std::vector<int> inherited;
  std::error_code error;
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc/self/fd", error)) {
    inherited.push_back(std::stoi(entry.path().filename()));
  }
  for (const int fd : inherited) {
    if (fd > kPassedFd) close(fd);
  }
}

class Reaper {
 public:
  explicit Reaper(const char* command) {
    const bool captures = fcntl(kOutputFd, F_SETFD, FD_CLOEXEC) == 0;
    fcntl(kStopPipeFd, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_NAME, kReaperName.data());
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGXFSZ}) {
      sigaddset(&signals, signal);
    }
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    sigdelset(&signals, SIGXFSZ);
    signals_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));

    Descriptor pipe_in;
    if (std::array<int, 2> ends = {};
        captures && pipe2(ends.data(), O_CLOEXEC) == 0) {
      pipe_ = Descriptor(ends[0]);
      pipe_in = Descriptor(ends[1]);
      output_.emplace(kOutputFd);
    }
    shell_ = fork();
    if (shell_ == 0) BecomeShell(command, pipe_in);
    if (shell_ > 0) setpgid(shell_, shell_);
  }

  int Watch() {
    if (shell_ < 0) return 126;
    while (!status_ && !stopping_) Wait(std::nullopt);
    stopping_ = true;
    kill(-shell_, SIGTERM);
    const auto deadline = steady_clock::now() + kGrace;
    while (Reap() && steady_clock::now() < deadline) Wait(milliseconds(10));
    if (Reap()) kill(-shell_, SIGKILL);
    while (Reap()) {
      KillChildren();
      Wait(milliseconds(10));
    }
    while (pipe_.valid() && Wait(milliseconds(0))) {
    }
    if (output_) output_->Flush();
    return status_.value_or(0);
  }

 private:
  [[noreturn]] static void BecomeShell(const char* command,
                                       const Descriptor& output) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (output.valid()) dup2(output.get(), STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execl("/bin/sh", "sh", "-c", command, nullptr);
    _exit(127);
  }

  // Handles whatever happens next, and returns whether anything did.
  bool Wait(std::optional<milliseconds> longest) {
    if (!longest && output_ && output_->needs_flush()) longest = kFlushInterval;
    std::array<pollfd, 3> fds = {{{stopping_ ? -1 : kStopPipeFd, POLLIN, 0},
                                  {signals_.get(), POLLIN, 0},
                                  {pipe_.get(), POLLIN, 0}}};
    const int ready = poll(fds.data(), fds.size(),
                           longest ? static_cast<int>(longest->count()) : -1);
    if (fds[0].revents != 0) stopping_ = true;
    if (signalfd_siginfo info = {};
        fds[1].revents != 0 && read(signals_.get(), &info, sizeof info) > 0) {
      stopping_ = stopping_ || info.ssi_signo != SIGCHLD;
      Reap();
    }
    if (output_) CopyOutput(*output_, fds[2].revents != 0);
    return ready > 0;
  }

  void CopyOutput(CappedOutput& output, bool readable) {
    if (readable) {
      const ssize_t size = read(pipe_.get(), buffer_.data(), buffer_.size());
      if (size > 0) output.Write({buffer_.data(), static_cast<size_t>(size)});
      if (size <= 0) pipe_ = Descriptor();
    }
    if (steady_clock::now() - flushed_at_ >= kFlushInterval) {
      output.Flush();
      flushed_at_ = steady_clock::now();
    }
  }

  // Returns whether any child is left.
  bool Reap() {
    while (true) {
      int status = 0;
      const pid_t pid = waitpid(-1, &status, WNOHANG);
      if (pid <= 0) return pid == 0;
      if (pid == shell_) status_ = ShellStatus(status);
    }
  }

  Descriptor signals_;
  Descriptor pipe_;
  std::optional<CappedOutput> output_;
  std::string buffer_ = std::string(size_t{1} << 16, '\0');
  steady_clock::time_point flushed_at_;
  pid_t shell_ = -1;
  std::optional<int> status_;
  bool stopping_ = false;
};

}  // namespace

int RunReaper(const char* command, const char* directory,
              const char* scratch_folder) {
  CloseInheritedFiles();
  const int status = chdir(directory) == 0 ? Reaper(command).Watch() : 126;
  std::error_code ignored;
  if (*scratch_folder != '\0') {
    std::filesystem::remove_all(scratch_folder, ignored);
  }
  return status;
}

int ShellStatus(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                : 128 + WTERMSIG(wait_status);
}

}  // namespace unoref
