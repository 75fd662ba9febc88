#include "referee/agents/transport/connection_pool.h"

#include <fcntl.h>
#include <grpcpp/alarm.h>

#include <algorithm>
#include <map>
#include <optional>

#include "referee/agents/sandbox/resource_usage.h"
#include "referee/agents/source/changes.h"
#include "referee/agents/transport/connection.h"
#include "referee/agents/transport/start_grpc.h"
#include "referee/agents/transport/started_agent.h"
#include "referee/platform/status.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/shortage.h"
#include "referee/platform/text/display.h"
#include "referee/platform/threads/mutex.h"

namespace unoref {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds kProbeInterval(4);
constexpr milliseconds kRedialInterval(100);
// At the end, agents have this long for each call, and for them all.
constexpr milliseconds kGoodbyeSilence(500);
constexpr milliseconds kGoodbyeTime(2000);
constexpr milliseconds kWatchInterval(1000);
constexpr milliseconds kMeterInterval(2);

class GrpcConnectionPool final : public ConnectionPool {
 public:
  explicit GrpcConnectionPool(std::vector<Endpoint> endpoints)
      : links_(endpoints.size()) {
    for (size_t i = 0; i < endpoints.size(); ++i) {
      links_[i].endpoint = std::move(endpoints[i]);
      changes_.emplace_back(links_[i].endpoint.spec);
    }
  }

  ~GrpcConnectionPool() override {
    for (Link& link : links_) SayGoodbye(link);
    const auto busy = [](const Link& link) {
      return link.connection && link.connection->busy();
    };
    const auto deadline = steady_clock::now() + kGoodbyeTime;
    while (std::ranges::any_of(links_, busy) &&
           steady_clock::now() < deadline && RunCompletion(kGoodbyeSilence)) {
    }
    for (int agent = 0; agent < std::ssize(links_); ++agent) Disconnect(agent);
    queue_.Shutdown();
    void* tag = nullptr;
    for (bool ok = false; queue_.Next(&tag, &ok);) {
      delete static_cast<Completion*>(tag);
    }
  }

  void Connect(int agent, Listener& listener) override {
    Disconnect(agent);
    links_[agent].listener = &listener;
    links_[agent].next_try = steady_clock::now();
    connecting_.push_back(agent);
  }

  void Disconnect(int agent) override {
    Link& link = links_[agent];
    if (link.connection) std::exchange(link.connection, nullptr)->Close();
    if (link.started) link.started->process().Stop();
    link.stopping = link.started.has_value();
    std::erase(connecting_, agent);
  }

  void Dismiss(int agent) override {
    std::erase(connecting_, agent);
    SayGoodbye(links_[agent]);
    leaving_[agent] = steady_clock::now() + kGoodbyeTime;
  }

  bool Running(int agent) const override {
    return links_[agent].started || leaving_.contains(agent);
  }

  int Mebibytes(int agent) override {
    std::optional<StartedAgent>& started = links_[agent].started;
    return started
               ? static_cast<int>(
                     (MemoryOfTree(started->process().pid()) + kMiB - 1) / kMiB)
               : 0;
  }

  void BeginPlay() override { playing_ = true; }

  void Wake() override {
    const MutexLock lock(waking_mutex_);
    if (std::exchange(waking_, true)) return;
    alarm_.Set(&queue_, gpr_inf_past(GPR_CLOCK_MONOTONIC),
               new Completion([this](bool) {
                 const MutexLock woken(waking_mutex_);
                 waking_ = false;
                 heard_ = true;
               }));
  }

  void Send(int agent, absl::string_view batch) override {
    links_[agent].connection->Send(batch);
  }

  void SetAsked(int agent, bool asked) override {
    if (Sandbox* sandbox = links_[agent].sandbox()) sandbox->SetAsked(asked);
  }

  void Pause(bool paused) override {
    for (Link& link : links_) {
      if (Sandbox* sandbox = link.sandbox()) sandbox->Pause(paused);
    }
  }

  Duration TimeWithoutCore(int agent, Duration move_time) override {
    const Sandbox* sandbox = links_[agent].sandbox();
    return sandbox != nullptr ? sandbox->TimeWithoutCore(move_time)
                              : Duration::zero();
  }

  bool MachineAtFault(int agent) override {
    return !MachineIsWell(links_[agent].connection ? kRoomToRun : kRoomToStart);
  }

  void Poll(Duration wait, bool thorough) override {
    WatchMachine();
    for (const int agent : std::vector(connecting_)) TryToConnect(agent);
    SeeOff();
    MeterCpu();
    // One look may read only one socket, and find nothing in it for us.
    const size_t looks = thorough ? links_.size() + 2 : 1;
    // An agent that never stops sending must not keep the referee here.
    size_t budget = 64 * links_.size();
    for (size_t empty = 0; empty < looks && budget > 0;) {
      heard_ = false;
      if (RunCompletion(wait)) {
        --budget;
        if (heard_) wait = Duration::zero();
      } else {
        ++empty;
      }
    }
  }

  std::string Diagnostics(int agent) const override {
    const Link& link = links_[agent];
    if (link.output.valid()) return LastOutput(link.output.get());
    return link.dial_error.empty() ? "" : "\n  | " + Printable(link.dial_error);
  }

  int PeakMebibytes() const override {
    int sum = 0;
    for (const Link& link : links_) sum += link.peak_mebibytes;
    return sum;
  }

  const absl::Status& status() const override { return status_; }

 private:
  struct Link {
    Endpoint endpoint;
    Listener* listener = nullptr;
    Descriptor output;
    std::optional<StartedAgent> started;
    bool stopping = false;  // `started` must be gone before the next one.
    std::shared_ptr<Connection> connection;
    steady_clock::time_point next_try;
    std::string dial_error;
    int peak_mebibytes = 0;

    bool has_started = false;

    Sandbox* sandbox() { return started ? started->sandbox() : nullptr; }
  };

  static void SayGoodbye(Link& link) {
    link.listener = nullptr;
    if (Sandbox* sandbox = link.sandbox()) sandbox->SetAsked(true);
    if (link.connection) link.connection->SayGoodbye();
  }

  // Stops each dismissed agent that has read its last endings, and forgets
  // those that are gone.
  void SeeOff() {
    std::erase_if(leaving_, [&](const auto& entry) {
      Link& link = links_[entry.first];
      if (link.connection && link.connection->busy() &&
          steady_clock::now() < entry.second)
        return false;
      Disconnect(entry.first);
      if (link.started && !link.started->process().ExitStatus()) return false;
      link.started.reset();
      link.stopping = false;
      link.output = Descriptor();
      return true;
    });
  }

  bool MachineIsWell(const Headroom& wanted) {
    if (status_.ok()) status_ = CheckHeadroom(wanted);
    return status_.ok();
  }

  void WatchMachine() {
    const auto now = steady_clock::now();
    if (now < next_watch_) return;
    next_watch_ = now + kWatchInterval;
    oom_.Tick();
    // With no file or port to dial with, nothing fails: it only waits.
    if (!connecting_.empty()) MachineIsWell(kRoomToRun);
  }

  void MeterCpu() {
    const auto now = steady_clock::now();
    if (now < next_meter_) return;
    next_meter_ = now + kMeterInterval;
    for (Link& link : links_) {
      Sandbox* sandbox = link.sandbox();
      if (sandbox == nullptr || !link.connection || link.listener == nullptr)
        continue;
      link.peak_mebibytes =
          std::max(link.peak_mebibytes, sandbox->peak_mebibytes());
      if (sandbox->MeterCpu()) {
        link.listener->OnNotice(
            "burns processor time beyond its decisions; it is now paused "
            "between them");
      }
    }
  }

  bool RunCompletion(Duration wait) {
    const gpr_timespec deadline =
        wait > Duration::zero()
            ? gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                           gpr_time_from_nanos(wait.count(), GPR_TIMESPAN))
            : gpr_inf_past(GPR_CLOCK_MONOTONIC);
    void* tag = nullptr;
    bool ok = false;
    if (queue_.AsyncNext(&tag, &ok, deadline) !=
        grpc::CompletionQueue::GOT_EVENT) {
      return false;
    }
    (*std::unique_ptr<Completion>(static_cast<Completion*>(tag)))(ok);
    return true;
  }

  // Takes the next step, if it is due: wait for the old process, start the new
  // one, see where it listens, dial.
  void TryToConnect(int agent) {
    Link& link = links_[agent];
    const Spec& spec = link.endpoint.spec;
    if (steady_clock::now() < link.next_try || !status_.ok()) return;
    link.next_try = steady_clock::now() + kProbeInterval;
    if (spec.address) return Dial(agent, {*spec.address});
    if (!link.started) {
      const absl::Status started = Start(agent);
      if (started.ok() || !MachineIsWell(kRoomToStart)) return;
      if (!absl::IsInvalidArgument(started)) return status_.Update(started);
      return Lose(agent, {std::string(started.message())});
    }
    if (const auto exit = link.started->process().ExitStatus()) {
      if (std::exchange(link.stopping, false)) return link.started.reset();
      return OnEarlyExit(agent, *exit);
    }
    if (link.stopping) return;
    if (auto target = link.started->FindTarget())
      Dial(agent, *std::move(target));
  }

  void OnEarlyExit(int agent, int exit_status) {
    Link& link = links_[agent];
    std::string reason = DescribeExit(exit_status);
    if (Sandbox* sandbox = link.sandbox()) {
      status_.Update(sandbox->CheckStarted());
      if (!status_.ok()) return;
      reason += SandboxHint(link.endpoint.spec);
    }
    Lose(agent, {reason});
  }

  void Lose(int agent, Loss loss) {
    std::erase(connecting_, agent);
    heard_ = true;
    Link& link = links_[agent];
    if (link.listener == nullptr) return;
    Sandbox* sandbox = link.sandbox();
    if (const auto breach = sandbox ? sandbox->breach() : std::nullopt) {
      loss.reason = *breach;
    } else if (!loss.garbled) {
      if (link.started) status_.Update(oom_.Check());
      if (!MachineIsWell(link.started ? kRoomToStart : kRoomToRun)) return;
    }
    link.listener->OnDown(loss);
  }

  absl::Status Start(int agent) {
    Link& link = links_[agent];
    if (std::exchange(link.has_started, true) || playing_) {
      ASSIGN_OR_RETURN(const std::string notice, changes_[agent].Check());
      if (!notice.empty()) link.listener->OnNotice(notice);
    }
    const std::string& path = link.endpoint.output_path;
    if (!path.empty() && !link.output.valid()) {
      link.output =
          Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
      if (!link.output.valid()) return SystemError("write", path);
    }
    ASSIGN_OR_RETURN(link.started, StartedAgent::Start(link.endpoint.spec,
                                                       link.output.get()));
    return absl::OkStatus();
  }

  void Dial(int agent, Target target) {
    Link& link = links_[agent];
    std::erase(connecting_, agent);
    const auto tell = [this, &link](auto method) {
      return [this, &link, method](const auto& news) {
        heard_ = true;
        if (link.listener != nullptr) (link.listener->*method)(news);
      };
    };
    const auto try_later = [this, agent, &link](const std::string& cause) {
      if (link.listener == nullptr) return;
      link.dial_error = cause;
      link.next_try = steady_clock::now() + kRedialInterval;
      connecting_.push_back(agent);
    };
    link.connection = std::make_shared<Connection>(
        std::move(target), queue_,
        Connection::Handlers{
            tell(&Listener::OnUp), tell(&Listener::OnAnswers),
            [this, agent](const Loss& loss) { Lose(agent, loss); }, try_later});
    link.connection->Greet(link.started && link.listener->strict());
  }

  grpc::CompletionQueue queue_;
  std::vector<Link> links_;
  std::vector<ChangeWatch> changes_;  // By agent.
  std::vector<int> connecting_;
  std::map<int, steady_clock::time_point> leaving_;  // And by when.
  bool playing_ = false;
  bool heard_ = false;
  Mutex waking_mutex_;
  bool waking_ ABSL_GUARDED_BY(waking_mutex_) = false;
  grpc::Alarm alarm_;
  steady_clock::time_point next_meter_;
  OomWatch oom_;
  steady_clock::time_point next_watch_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ConnectionPool>> ConnectionPool::Make(
    std::vector<Endpoint> endpoints) {
  // gRPC aborts if it cannot have its files and threads.
  RETURN_IF_ERROR(CheckHeadroom(kRoomToStart));
  StartGrpc();
  return std::make_unique<GrpcConnectionPool>(std::move(endpoints));
}

}  // namespace unoref
