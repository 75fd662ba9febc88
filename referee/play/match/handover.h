// Passes tables between the drivers of one run, from any threads at once.
//
// Each agent on the network belongs to one driver, which keeps its queue and
// its clock. A table goes to the driver of the seat that is due, and only one
// has it at a time. Built-in bots that think for long have drivers with no
// network, which all go by the same number.

#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <vector>

#include "referee/platform/threads/mutex.h"
#include "referee/play/match/agent_set.h"
#include "referee/play/match/open_table.h"

namespace unoref {

// Divides the agents on the network among that many drivers, and gives those
// that think for long the next number. Returns whether there are any of those.
bool DivideAgents(std::vector<Entrant>& entrants, int drivers);

class Handover {
 public:
  // Each of the `networks` is a driver's, and must outlive this.
  Handover(std::vector<Network*> networks, int search_drivers)
      : networks_(std::move(networks)),
        search_drivers_(search_drivers),
        tables_(networks_.size() + 1) {}

  int network_drivers() const { return static_cast<int>(networks_.size()); }
  int search_drivers() const { return search_drivers_; }

  // Empties `tables`, and wakes the driver.
  void Give(int driver, std::vector<OpenTable>& tables);
  // Adds up to `most` to `tables`.
  void Take(int driver, size_t most, std::vector<OpenTable>& tables);
  // For a driver with no network: returns once there is a table for it, or
  // after `longest`.
  void Await(Duration longest);

  // The matches in progress, with any driver or between two.
  std::atomic<int>& open() { return open_; }

 private:
  const std::vector<Network*> networks_;
  const int search_drivers_;
  std::atomic<int> open_ = 0;
  Mutex mutex_;
  std::condition_variable_any given_;
  std::vector<std::deque<OpenTable>> tables_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
