#include "referee/play/match/agent_set.h"

#include <algorithm>

namespace unoref {

AgentSet::AgentSet(const Setup& setup, const std::vector<Entrant>& entrants,
                   const Timing& timing, const Clock& clock, Network* network,
                   AgentSupervisor::Owner& owner)
    : clock_(clock, timing.move_time), network_(network) {
  for (const auto& [bot, first_id] : entrants) {
    supervisors_.push_back(bot != nullptr ? nullptr
                                          : std::make_unique<AgentSupervisor>(
                                                size(), setup, timing, first_id,
                                                *network, clock_, owner));
    bots_.push_back(bot);
  }
}

bool AgentSet::starting() const {
  return std::ranges::any_of(supervisors_, [](const auto& supervisor) {
    return supervisor && supervisor->starting();
  });
}

int AgentSet::capacity() const {
  int capacity = 0;
  for (const auto& supervisor : supervisors_) {
    if (supervisor) capacity += supervisor->capacity();
  }
  return capacity;
}

void AgentSet::Listen(bool wait) {
  if (network_ == nullptr) return;
  // Clocks are judged by the time before the poll, so that an answer which was
  // waiting for the referee is always read first.
  const Duration now = clock_.Read();
  Duration wake = wait ? now + clock_.tick() : now;
  for (const auto& supervisor : supervisors_) {
    if (supervisor) wake = std::clamp(supervisor->deadline(), now, wake);
  }
  network_->Poll(wake - now);
  for (const auto& supervisor : supervisors_) {
    if (supervisor) supervisor->Expire(now);
  }
}

void AgentSet::Flush() {
  for (const auto& supervisor : supervisors_) {
    if (supervisor) supervisor->Flush();
  }
}

}  // namespace unoref
