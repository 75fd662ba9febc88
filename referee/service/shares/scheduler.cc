#include "referee/service/shares/scheduler.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "referee/service/shares/core_shares.h"

namespace unoref {

namespace {

// In seconds of use. Each of a user's tasks pushes its next one back, and one
// that a worker has is kept until another is clearly behind, since starting
// bots is slow.
constexpr double kCostOfATask = 10;
constexpr double kCostOfARestart = 30;

// Leases that one worker has at once: in all, of one user, and of the ladder.
constexpr int kMaxLeases = 256;
constexpr int kMaxLeasesEach = 4;
constexpr int kMaxLadderLeases = 8;

}  // namespace

Scheduler::Scheduler(std::vector<Task> tasks, double now)
    : tasks_(std::move(tasks)) {
  std::map<std::string, int> earlier;
  std::set<std::string> lanes;
  for (const Task& task : tasks_) {
    const double used =
        task.used * std::exp2((task.used_at - now) / kShareHalfLife);
    const double cost = task.account.empty()
                            ? CoreShares::kLadderCost * used + kCostOfATask
                            : used;
    ranks_.push_back(cost + kCostOfATask * earlier[task.account]++);
    const bool first = task.lane.empty() || lanes.insert(task.lane).second;
    ready_.push_back(first && task.has_free_job && task.not_before <= now);
  }
}

std::vector<int> Scheduler::Order(const Worker& worker) const {
  std::vector<int> order(tasks_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) {
    return std::pair(
        ranks_[i] - (worker.held.contains(tasks_[i].key) ? kCostOfARestart : 0),
        i);
  });
  return order;
}

std::vector<Scheduler::Choice> Scheduler::Choose(const Worker& worker) const {
  struct Holding {
    int leases = 0;
    int mebibytes = 0;
  };
  std::map<std::string, Holding> by_account;
  int submissions = 0;
  int free = worker.mebibytes;
  for (const auto& [key, mebibytes] : worker.held) free -= mebibytes;
  for (const Task& task : tasks_) {
    if (!worker.held.contains(task.key)) continue;
    ++(task.lane.empty() ? by_account[task.account].leases : submissions);
    by_account[task.account].mebibytes += worker.held.at(task.key);
  }
  std::vector<Choice> choices;
  // Once a task finds no room, no memory goes to those behind it.
  bool crowded = false;
  for (const int i : Order(worker)) {
    const Task& task = tasks_[i];
    if (!ready_[i] || !task.suits_worker) continue;
    const bool must_wait = crowded && task.least_mebibytes > 0;
    if (worker.held.contains(task.key)) {
      if (task.key == worker.extend && !must_wait)
        choices.push_back({i, worker.held.at(task.key)});
      continue;
    }
    const Holding own = by_account[task.account];
    // A quarter is left for others, unless one deal needs it.
    const int share = std::max(worker.mebibytes / 4 * 3 - own.mebibytes,
                               own.mebibytes == 0 ? task.least_mebibytes : 0);
    const bool has_its_fill =
        task.lane.empty()
            ? own.leases >=
                  (task.account.empty() ? kMaxLadderLeases : kMaxLeasesEach)
            : submissions >= worker.submissions;
    if (has_its_fill || task.least_mebibytes > share) continue;
    const bool fits = (task.least_mebibytes <= std::max(free, 0) ||
                       free == worker.mebibytes) &&
                      std::ssize(worker.held) < kMaxLeases;
    crowded = crowded || (!fits && !task.leased);
    if (fits && !must_wait && worker.extend.empty())
      choices.push_back({i, std::min(free, share)});
  }
  return choices;
}

std::vector<int> Scheduler::Places() const {
  std::vector<int> places(tasks_.size());
  int submissions = 0;
  int tournaments = 0;
  for (const int i : Order({})) {
    const Task& task = tasks_[i];
    if (task.leased || !task.has_free_job) continue;
    places[i] = ++(task.lane.empty() ? tournaments : submissions);
  }
  return places;
}

}  // namespace unoref
