// Decides what to lease next, from the tasks as they are at one time. It has no
// clock and does no I/O.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>
namespace unoref {

// What a user has used counts half as much after this many seconds.
inline constexpr int kShareHalfLife = 300;

// A worker takes on as much as its memory allows, and shares its cores itself
// (core_shares.h). So the order here decides who has the memory when it is
// short.
class Scheduler {
 public:
  // Times are in seconds.
  struct Task {
    std::string key;
    std::string account;  // Empty for the ladder.
    double used = 0;      // By the account, at `used_at`.
    double used_at = 0;
    double not_before = 0;
    bool has_free_job = true;
    bool leased = false;
    // For a submission. Those of one lane are judged one at a time, in order.
    std::string lane = {};
    // For one deal, or for a build. It is 0 between built-in bots.
    int least_mebibytes = 0;
    bool suits_worker = true;
  };

  struct Worker {
    int mebibytes = 0;
    std::map<std::string, int> held = {};  // MiB, by task.
    int submissions = 0;                   // The most that it takes at once.
    std::string extend = {};               // It wants more of just this task.
  };

  struct Choice {
    int task;       // Its index.
    int mebibytes;  // The most that its agents are to take.
  };

  // `tasks` has the oldest first.
  Scheduler(std::vector<Task> tasks, double now);

  // Those that the worker may have, the best first.
  std::vector<Choice> Choose(const Worker& worker) const;

  // For each task, its place among those of its kind that no worker has, from
  // 1, or else 0.
  std::vector<int> Places() const;

 private:
  std::vector<int> Order(const Worker& worker) const;

  const std::vector<Task> tasks_;

  std::vector<double> ranks_;  // The lowest goes first.
  std::vector<bool> ready_;
};

}  // namespace unoref
