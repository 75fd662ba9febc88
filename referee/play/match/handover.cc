#include "referee/play/match/handover.h"

#include <algorithm>
#include <iterator>

namespace unoref {

bool DivideAgents(std::vector<Entrant>& entrants, int drivers) {
  int next = 0;
  for (Entrant& entrant : entrants) {
    if (entrant.bot == nullptr) entrant.driver = next++ % drivers;
    if (ThinksLong(entrant.bot)) entrant.driver = drivers;
  }
  return std::ranges::count(entrants, drivers, &Entrant::driver) > 0;
}

void Handover::Give(int driver, std::vector<OpenTable>& tables) {
  if (tables.empty()) return;
  {
    const MutexLock lock(mutex_);
    std::ranges::move(tables, std::back_inserter(tables_[driver]));
  }
  if (driver < network_drivers()) {
    networks_[driver]->Wake();
  } else {
    given_.notify_all();
  }
  tables.clear();
}

void Handover::Take(int driver, size_t most, std::vector<OpenTable>& tables) {
  const MutexLock lock(mutex_);
  for (auto& own = tables_[driver]; most > 0 && !own.empty();
       --most, own.pop_front()) {
    tables.push_back(std::move(own.front()));
  }
}

void Handover::Await(Duration longest) {
  const MutexLock lock(mutex_);
  if (tables_.back().empty()) given_.wait_for(mutex_, longest);
}

}  // namespace unoref
