#include "referee/agents/sandbox/sandbox.h"

#include <sys/socket.h>
#include <sys/stat.h>

#include <array>

#include "referee/agents/sandbox/bubblewrap.h"
#include "referee/platform/status.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/installation.h"
#include "referee/platform/system/shortage.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

using std::chrono::steady_clock;
using enum ControlSocket::Kind;

constexpr std::chrono::milliseconds kTellInterval(250);
constexpr std::chrono::milliseconds kQuickDecision(10);

bool AppArmorDeniesNamespaces() {
  const auto setting = ReadWholeFile(
      "/proc/sys/kernel/apparmor_restrict_unprivileged_userns", 16);
  return getuid() != 0 && setting.ok() && setting->starts_with('1');
}

std::string Remedy() {
  if (AppArmorDeniesNamespaces()) {
    return absl::StrCat(
        "AppArmor denies it user namespaces here. Allow them with:\n  sudo ",
        ShellWord((SharePath() / "apparmor/install-profile").native()), " ",
        ShellWord(ProgramPath().native()),
        "\nFor a container, docs/deploying.md says what its host needs.");
  }
  return absl::StrCat(
      "It needs bubblewrap 0.8 or later (sudo apt install bubblewrap), and "
      "leave to\nmake user namespaces and mount /proc in them. ",
      getuid() == 0 ? "As root it also needs\nCAP_SYS_ADMIN, and unoref's own "
                      "files must be readable by all. "
                    : "",
      "docs/sandbox.md\nsays how to allow that, in a container too.");
}

absl::Status CannotStart(int output_fd) {
  RETURN_IF_ERROR(CheckHeadroom(kRoomToStart));
  return absl::UnavailableError(absl::StrCat(
      "the sandbox cannot start", LastOutput(output_fd), "\n", Remedy()));
}

}  // namespace

absl::Status CheckSandbox() {
  Program program;
  program.command = "unoref --version";
  ASSIGN_OR_RETURN(const Descriptor output, MakeMemoryFile());
  ASSIGN_OR_RETURN(const auto sandbox,
                   Sandbox::Start(program, Job::kRun, {}, output.get()));
  return sandbox->process().Wait() == 0 ? absl::OkStatus()
                                        : CannotStart(output.get());
}

std::string SandboxHint(const Program& program) {
  if (!program.is_folder) {
    return " (in a sandbox, cmd: sees none of your files; enter a folder)";
  }
  struct stat file = {};
  if (getuid() != 0 ||
      stat((program.directory + "/agent.toml").c_str(), &file) != 0 ||
      (file.st_mode & S_IROTH) != 0) {
    return "";
  }
  return " (in a sandbox it runs as nobody, who may not read its files: "
         "chmod -R a+rX)";
}

absl::StatusOr<Inventory> TakeInventory(const Program& program) {
  if (!program.is_folder) return Inventory();
  return Inventory::Take(program.directory, program.hidden);
}

absl::StatusOr<std::unique_ptr<Sandbox>> Sandbox::Start(
    const Program& program, Job job, const Inventory& inventory,
    int output_fd) {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return SystemError("make", "a pair of sockets");
  }
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  std::unique_ptr<Cgroup> cgroup = Cgroup::Make(job, program.caps);
  const std::string command = (cgroup ? cgroup->Enter() : "") +
                              BubblewrapCommand(program, job, inventory);
  // The kernel takes 128 KiB in one argument.
  if (command.size() > 120'000) return BadInput("has too long a command");
  ASSIGN_OR_RETURN(auto process, Process::Start({.command = command,
                                                 .directory = "/",
                                                 .output_fd = output_fd,
                                                 .passed_fd = theirs.get()}));
  return std::unique_ptr<Sandbox>(
      new Sandbox(std::move(ours), std::move(cgroup), job, program.caps,
                  std::move(process), output_fd));
}

absl::Status Sandbox::CheckStarted() {
  Listen();
  return folder_.valid() ? absl::OkStatus() : CannotStart(output_fd_);
}

const std::optional<std::string>& Sandbox::breach() {
  Listen();
  if (!breach_ && cgroup_ && cgroup_->KilledForMemory())
    breach_ = PassedCap(max_memory_ / kMiB, "MiB of memory");
  return breach_;
}

Descriptor Sandbox::Connect() {
  if (!dialling_) dialling_ = control_.Send(kDial);
  Listen();
  if (connection_.valid()) dialling_ = false;
  return std::move(connection_);
}

void Sandbox::SetAsked(bool asked) {
  times_when_asked_.reset();
  if (asked) asked_at_ = steady_clock::now();
  if (asked == asked_) return;
  CountAskedTime();
  asked_ = asked;
  FreezeOrThaw();
}

void Sandbox::Pause(bool paused) {
  CountAskedTime();
  paused_ = paused;
  FreezeOrThaw();
}

std::chrono::nanoseconds Sandbox::TimeWithoutCore(
    std::chrono::nanoseconds move_time) const {
  if (!times_when_asked_) return {};
  const auto [running, waiting] =
      ThreadTimes::Read(processes_.path()).Since(*times_when_asked_);
  return running / cores_ + kQuickDecision < move_time
             ? std::min(waiting, move_time)
             : std::chrono::nanoseconds::zero();
}

bool Sandbox::MeterCpu() {
  const Time now = steady_clock::now();
  if (asked_ && !times_when_asked_ && now - asked_at_ > kQuickDecision) {
    times_when_asked_ = ThreadTimes::Read(processes_.path());
  }
  if (now - told_at_ < kTellInterval) return false;
  CountAskedTime();
  told_at_ = counted_at_;
  if (control_.Send(kAsked, absl::StrCat(asked_time_.count())))
    asked_time_ = {};
  Listen();
  FreezeOrThaw();
  return over_budget_ && !std::exchange(reported_, true);
}

void Sandbox::Listen() {
  while (std::optional<ControlSocket::Message> message = control_.Receive()) {
    if (message->kind == kReady) folder_ = std::move(message->file);
    if (message->kind == kProcesses) processes_ = std::move(message->file);
    if (message->kind == kConnected) connection_ = std::move(message->file);
    if (message->kind == kOverCpuBudget) over_budget_ = true;
    if (message->kind == kPeakMemory)
      peak_mebibytes_ = std::stoi(message->text);
    if (message->kind == kStopped) breach_ = std::move(message->text);
  }
}

void Sandbox::CountAskedTime() {
  const Time now = steady_clock::now();
  if (asked_ && !paused_) asked_time_ += now - counted_at_;
  counted_at_ = now;
}

void Sandbox::FreezeOrThaw() {
  const bool frozen = paused_ || (over_budget_ && !asked_);
  if (frozen != frozen_ && control_.Send(frozen ? kFreeze : kThaw)) {
    frozen_ = frozen;
  }
}

}  // namespace unoref
