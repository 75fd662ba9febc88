#include "referee/service/worker/worker.h"

#include "referee/service/worker/match_lease.h"
#include "referee/service/worker/submission_lease.h"

namespace unoref {

Worker::Worker(LeaseServer& server, BuildCache& cache, CorePool& cores,
               Settings settings, OnTrouble on_trouble)
    : server_(server),
      cache_(cache),
      settings_(std::move(settings)),
      on_trouble_(std::move(on_trouble)),
      cores_(cores),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void Worker::Run(const std::stop_token& stop) {
  while (true) {
    const auto response = server_.Lease(Request());
    // One that comes as it stops is given back.
    if (response.ok() && response->has_lease()) Begin(response->lease(), stop);
    if (stop.stop_requested()) break;
    if (!response.ok()) {
      on_trouble_(response.status());
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
    }
    std::list<Running> over;  // Joined after the lock is released.
    const MutexLock lock(mutex_);
    for (auto each = running_.begin(); each != running_.end();) {
      if (const auto at = each++; at->over)
        over.splice(over.end(), running_, at);
    }
  }
  std::list<Running> last;
  const MutexLock lock(mutex_);
  last.swap(running_);
}

work::LeaseMatchesRequest Worker::Request() {
  work::LeaseMatchesRequest request;
  request.set_builtin_only(!settings_.has_sandbox);
  work::Capacity& capacity = *request.mutable_capacity();
  capacity.set_mebibytes(settings_.mebibytes);
  // More than the cores, so that a few slow checks hold up nobody.
  capacity.set_submissions(settings_.cores + 4);
  capacity.set_submissions_only(settings_.submissions_only);
  for (const auto& [name, folder] : settings_.runtimes)
    capacity.add_runtimes(name);
  const MutexLock lock(mutex_);
  for (const Running& running : running_) {
    if (running.over) continue;
    work::Capacity::Held& held = *capacity.add_held();
    held.set_lease(running.held->lease.id());
    held.set_mebibytes(running.held->mebibytes);
  }
  std::erase_if(avoided_, [](const auto& entry) {
    return entry.second < std::chrono::steady_clock::now();
  });
  for (const auto& [task, until] : avoided_) request.add_avoid(task);
  return request;
}

void Worker::Begin(const work::Lease& lease, const std::stop_token& stop) {
  const MutexLock lock(mutex_);
  Running& running = running_.emplace_back(Running{std::unique_ptr<HeldLease>(
      new HeldLease{lease, server_, cache_, cores_, settings_.runtimes, stop,
                    [this] { return Request(); }, lease.mebibytes()})});
  running.thread = std::jthread([this, &running] {
    HeldLease& held = *running.held;
    const absl::Status status = held.lease.submission().empty()
                                    ? PlayMatches(held)
                                    : JudgeSubmission(held);
    const bool failed =
        !status.ok() && !absl::IsAborted(status) && !held.stop.stop_requested();
    if (failed) on_trouble_(status);
    const MutexLock ending(mutex_);
    running.over = true;
    if (failed)
      avoided_[TaskOfLease(held.lease.id())] =
          std::chrono::steady_clock::now() + std::chrono::seconds(2);
  });
}

}  // namespace unoref
