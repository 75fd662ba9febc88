// An agent's command or build, shut off from the machine (docs/sandbox.md):
//
//   referee -> reaper -> bubblewrap -> init -> the bot's shell
//      '--------- control socket -------'
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "referee/agents/sandbox/caps.h"
#include "referee/agents/sandbox/cgroup.h"
#include "referee/agents/sandbox/control_socket.h"
#include "referee/agents/sandbox/inventory.h"
#include "referee/agents/sandbox/program.h"
#include "referee/agents/sandbox/resource_usage.h"
#include "referee/platform/system/process.h"

namespace unoref {

// Starts a sandbox. If that fails, it is Unavailable, with the cause and cure.
absl::Status CheckSandbox();

// What may have kept an agent that ran bare from running here, to follow its
// exit status. It is usually empty.
std::string SandboxHint(const Program& program);

// The inventory that a sandbox for this agent needs.
absl::StatusOr<Inventory> TakeInventory(const Program& program);

// The referee's side of one. Nothing here blocks but the destructor.
class Sandbox {
 public:
  // `output_fd` is as in Process::Launch.
  static absl::StatusOr<std::unique_ptr<Sandbox>> Start(
      const Program& program, Job job, const Inventory& inventory,
      int output_fd);

  Process& process() { return *process_; }

  // Once the process has ended: Unavailable if the bot never got to run.
  absl::Status CheckStarted();
  // The cap that the bot was stopped at, as a clause that follows its name.
  const std::optional<std::string>& breach();
  // A path to the folder inside, which outlasts the process.
  std::string folder() const { return folder_.path(); }

  // A new connection to the bot. Call it until it is valid.
  Descriptor Connect();

  // Whether the bot has a decision open.
  void SetAsked(bool asked);
  // For a decision that has reached `move_time`: how long the bot has had to
  // wait for a core. It is at most `move_time`, and nothing once the bot has
  // had that much processor time, so a bot gains nothing by crowding itself
  // out.
  std::chrono::nanoseconds TimeWithoutCore(
      std::chrono::nanoseconds move_time) const;

  // Stops all its processes for now, or lets them go on.
  void Pause(bool paused);

  // As of the last call of MeterCpu or Connect.
  int peak_mebibytes() const { return peak_mebibytes_; }

  // Call it often while the bot is connected. It returns true once, when the
  // bot has used far more processor time than its decisions allow. From then on
  // the bot runs only while it is asked.
  bool MeterCpu();

 private:
  using Time = std::chrono::steady_clock::time_point;

  Sandbox(Descriptor socket, std::unique_ptr<Cgroup> cgroup, Job job, Caps caps,
          std::unique_ptr<Process> process, int output_fd)
      : control_(std::move(socket)),
        cgroup_(std::move(cgroup)),
        max_memory_(caps.MaxMemory(job)),
        cores_(caps.cores),
        process_(std::move(process)),
        output_fd_(output_fd) {}

  void Listen();
  void CountAskedTime();
  void FreezeOrThaw();

  const ControlSocket control_;
  const std::unique_ptr<Cgroup> cgroup_;  // May be null.
  const int64_t max_memory_;
  const int cores_;
  const std::unique_ptr<Process> process_;
  const int output_fd_;

  Descriptor folder_;
  Descriptor processes_;
  Descriptor connection_;
  std::optional<std::string> breach_;
  bool dialling_ = false;

  bool asked_ = false;
  bool over_budget_ = false;
  bool reported_ = false;
  bool paused_ = false;
  bool frozen_ = false;
  int peak_mebibytes_ = 0;
  std::chrono::nanoseconds asked_time_{0};  // That the init has yet to hear.
  Time counted_at_;
  Time told_at_;
  Time asked_at_;
  // From a little after that, since they are too slow to read for a quick
  // decision.
  std::optional<ThreadTimes> times_when_asked_;
};

}  // namespace unoref
