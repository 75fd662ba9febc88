#include "referee/agents/sandbox/init.h"

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <iostream>

#include "referee/agents/sandbox/control_socket.h"
#include "referee/agents/sandbox/resource_usage.h"
#include "referee/agents/sandbox/system_calls.h"
#include "referee/platform/status.h"
#include "referee/platform/system/reaper.h"
#include "referee/platform/system/sockets.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

using std::chrono::milliseconds;
using std::chrono::nanoseconds;
using std::chrono::steady_clock;
using enum ControlSocket::Kind;

constexpr milliseconds kUsageInterval(100);
constexpr milliseconds kDialInterval(10);
// The processor time beyond its allowance that a bot may take in one burst.
constexpr std::chrono::seconds kMaxExcess(4);

// Where the referee is root, bubblewrap mounts what only root can reach, and
// leaves this process just the power to change its user.
absl::Status GiveUpRoot() {
  if (getuid() != 0) return absl::OkStatus();
  if (setgroups(0, nullptr) != 0 || setgid(kNobody) != 0 ||
      setuid(kNobody) != 0) {
    return SystemError("become", "the user nobody");
  }
  // The kernel counts a user's threads apart in each user namespace.
  if (unshare(CLONE_NEWUSER) != 0)
    return SystemError("make", "a user namespace");
  return absl::OkStatus();
}

absl::Status SetLimits() {
  // Some threads more than the cap, so that the init sees it being passed.
  for (const auto& [resource, most] :
       {std::pair(RLIMIT_NPROC, kMaxThreads + 16),
        {RLIMIT_NOFILE, 1024},
        {RLIMIT_CORE, 0},
        {RLIMIT_NICE, 0}}) {
    rlimit limit = {};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min<rlim_t>(most, limit.rlim_max);
    if (setrlimit(resource, &limit) != 0) return SystemError("set", "a limit");
  }
  return absl::OkStatus();
}

int Fail(const absl::Status& status) {
  std::cerr << status.message() << "\n";
  return 126;
}

class Init {
 public:
  Init(Job job, Caps caps) : job_(job), caps_(caps) {}

  absl::Status Start(const char* command) {
    // If the machine runs out of memory, a sandbox is the first to go.
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    RETURN_IF_ERROR(GiveUpRoot());
    if (prctl(PR_SET_DUMPABLE, 0) != 0)
      return SystemError("hide", "the sandbox's init");
    fcntl(control_.fd(), F_SETFD, FD_CLOEXEC);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    signals_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));

    std::array<int, 2> ends = {};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      return SystemError("make", "a pipe");
    output_ = Descriptor(ends[0]);
    fcntl(output_.get(), F_SETFL, O_NONBLOCK);
    const Descriptor bots_end(ends[1]);
    shell_ = fork();
    if (shell_ == 0) _exit(Fail(BecomeShell(command, bots_end)));
    return shell_ > 0 ? absl::OkStatus() : SystemError("start", "a process");
  }

  int Watch() {
    std::optional<std::string> breach;
    while (!breach && !abandoned_ && (stopping_ ? has_children_ : !status_)) {
      Wait(dialling_ ? kDialInterval : kUsageInterval);
      if (dialling_) Dial();
      // A command that has just failed may have done so at a cap.
      if (status_ || steady_clock::now() - counted_at_ >= kUsageInterval) {
        breach = MeasureUsage();
      }
    }
    // First, so that the referee knows why when it loses the connection.
    if (breach) control_.Send(kStopped, *breach);
    kill(-1, SIGKILL);
    while (output_.valid()) CopyOutput();
    if (!breach) return status_.value_or(0);
    std::cerr << "\nunoref: stopped, since it " << *breach << "\n";
    return 128 + SIGKILL;
  }

 private:
  // Returns only if it fails.
  absl::Status BecomeShell(const char* command, const Descriptor& output) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    setsid();
    umask(022);
    if (job_ == Job::kBuild) setpriority(PRIO_PROCESS, 0, kBuildNiceness);
    RETURN_IF_ERROR(SetLimits());
    RETURN_IF_ERROR(RestrictSystemCalls());
    // The bot never holds the referee's terminal.
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output.get(), STDOUT_FILENO);
    dup2(output.get(), STDERR_FILENO);
    control_.Send(kProcesses, "", open("/proc", O_PATH | O_CLOEXEC));
    control_.Send(kReady, "", open(kBotFolder, O_PATH | O_CLOEXEC));
    if (chdir(kBotFolder) != 0) return SystemError("enter", "the bot's folder");
    execl("/bin/sh", "sh", "-c", command, nullptr);
    return SystemError("run", "/bin/sh");
  }

  void Wait(milliseconds longest) {
    std::array<pollfd, 3> fds = {{{control_.fd(), POLLIN, 0},
                                  {signals_.get(), POLLIN, 0},
                                  {output_.get(), POLLIN, 0}}};
    poll(fds.data(), fds.size(), static_cast<int>(longest.count()));
    if (fds[0].revents != 0) {
      while (const auto message = control_.Receive()) Handle(*message);
    }
    if (fds[1].revents != 0) TakeSignal();
    if (fds[2].revents != 0) CopyOutput();
    if ((fds[0].revents & POLLHUP) != 0) abandoned_ = true;
  }

  void Handle(const ControlSocket::Message& message) {
    if (message.kind == kDial) dialling_ = true;
    if (message.kind == kAsked) Charge(nanoseconds(std::stoll(message.text)));
    if (message.kind == kFreeze) Freeze(true);
    if (message.kind == kThaw) Freeze(false);
  }

  void Freeze(bool frozen) {
    frozen_ = frozen;
    kill(-1, frozen ? SIGSTOP : SIGCONT);
  }

  void TakeSignal() {
    signalfd_siginfo info = {};
    if (read(signals_.get(), &info, sizeof info) > 0 &&
        info.ssi_signo == SIGTERM && info.ssi_pid == 0) {
      // It is the reaper's, which follows it with SIGKILL.
      stopping_ = true;
      kill(-1, SIGTERM);
      Freeze(false);
    }
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
      if (pid == shell_) status_ = ShellStatus(status);
    }
    has_children_ = pid == 0;
  }

  // It may be bound for a terminal, so control characters are spelt out.
  void CopyOutput() {
    std::array<char, 1 << 16> bytes;
    const ssize_t size = read(output_.get(), bytes.data(), bytes.size());
    if (size > 0) {
      std::cerr << PrintableLines({bytes.data(), static_cast<size_t>(size)});
    } else {
      output_ = Descriptor();
    }
  }

  // From inside, so that a link in place of the socket leads nowhere else.
  void Dial() {
    Descriptor socket = ConnectTo({kBotSocket});
    if (!socket.valid()) socket = ConnectTo(Address::Loopback(kBotPort));
    // A short run might otherwise end before it is measured.
    if (socket.valid()) TellMemory(ResourceUsage());
    dialling_ = !socket.valid() || !control_.Send(kConnected, "", socket.get());
  }

  std::optional<std::string> MeasureUsage() {
    const ResourceUsage usage;
    const auto now = steady_clock::now();
    const nanoseconds before = std::exchange(used_, usage.processor_time());
    if (used_ - before > (now - counted_at_) / 2)
      usage.LimitWeight(caps_.cores);
    // A build that waits for a core is not using up its time.
    if (frozen_) started_at_ += now - counted_at_;
    counted_at_ = now;
    if (frozen_) Freeze(true);
    if (job_ == Job::kBuild && now - started_at_ > kMaxBuildTime) {
      return PassedCap(kMaxBuildTime.count(), "minutes");
    }
    if (job_ == Job::kRun) TellMemory(usage);
    return usage.FindBreach(job_, caps_);
  }

  // Seldom enough that the socket never fills.
  void TellMemory(const ResourceUsage& usage) {
    const int64_t used = usage.rough_memory() / kMiB;
    if (used > peak_mebibytes_ * 9 / 8 &&
        control_.Send(kPeakMemory, absl::StrCat(used)))
      peak_mebibytes_ = used;
  }

  // A bot is allowed its cores and half of one more while it is asked, and a
  // tenth of one at all times. What it used before the first call, in starting,
  // is free.
  void Charge(nanoseconds asked) {
    const auto now = steady_clock::now();
    const nanoseconds allowed =
        asked * caps_.cores + asked / 2 + (now - charged_at_) / 10;
    excess_ += used_ - charged_.value_or(used_) - allowed;
    excess_ = std::max(excess_, nanoseconds::zero());
    charged_ = used_;
    charged_at_ = now;
    if (excess_ > kMaxExcess) control_.Send(kOverCpuBudget);
  }

  const Job job_;
  const Caps caps_;
  const ControlSocket control_{Descriptor(kPassedFd)};
  Descriptor signals_;
  Descriptor output_;
  pid_t shell_ = -1;
  std::optional<int> status_;
  bool has_children_ = true;
  bool dialling_ = false;
  bool frozen_ = false;
  bool stopping_ = false;
  bool abandoned_ = false;

  steady_clock::time_point started_at_ = steady_clock::now();
  steady_clock::time_point counted_at_ = started_at_;
  steady_clock::time_point charged_at_ = started_at_;
  int64_t peak_mebibytes_ = 0;
  nanoseconds used_{0};
  std::optional<nanoseconds> charged_;
  nanoseconds excess_{0};
};

}  // namespace

int RunSandboxInit(char** argv) {
  // Anywhere else, its signals to all processes would reach the user's own.
  if (getpid() != 1) return Fail(BadInput("the init runs only in a sandbox"));
  Init init(absl::string_view(argv[2]) == "build" ? Job::kBuild : Job::kRun,
            {std::stoi(argv[3]), std::stoi(argv[4])});
  const absl::Status started = init.Start(argv[5]);
  return started.ok() ? init.Watch() : Fail(started);
}

}  // namespace unoref
