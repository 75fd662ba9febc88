#include "referee/play/match/agent_set.h"

#include <algorithm>

namespace unoref {

AgentSet::AgentSet(const Setup& setup, const std::vector<Entrant>& entrants,
                   const Timing& timing, const Clock& clock, Network* network,
                   AgentSupervisor::Owner& owner, CoreClaim* claim)
    : clock_(clock, timing.move_time),
      network_(network),
      claim_(claim),
      used_(entrants.size()) {
  for (const auto& [bot, first_id, retired] : entrants) {
    auto& supervisor = supervisors_.emplace_back();
    if (bot == nullptr)
      supervisor = std::make_unique<AgentSupervisor>(
          size(), setup, timing, first_id, *network, clock_, owner);
    bots_.push_back(bot);
    if (supervisor && retired) supervisor->Withdraw();
    if (supervisor && !retired && claim == nullptr) supervisor->Start();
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
  if (claim_ != nullptr) RenewClaim();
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
  if (claim_ != nullptr) return FlushInTurn();
  for (const auto& supervisor : supervisors_) {
    if (supervisor) supervisor->Flush();
  }
}

int AgentSet::CountBusy(Duration now) const {
  return static_cast<int>(
      std::ranges::count_if(supervisors_, [&](const auto& supervisor) {
        return supervisor && supervisor->busy(now);
      }));
}

void AgentSet::RenewClaim() {
  const Duration now = clock_.Read();
  const bool halve = now - halved_at_ > std::chrono::seconds(10);
  if (halve) halved_at_ = now;
  int busy = 0;
  int waiting = 0;
  for (int agent = 0; agent < size(); ++agent) {
    const AgentSupervisor* own = supervisor(agent);
    if (own == nullptr) continue;
    if (halve) used_[agent] /= 2;
    if (own->idle() || own->has_work()) ++waiting;
    if (!own->busy(now)) continue;
    ++busy;
    used_[agent] += now - counted_at_;
  }
  counted_at_ = now;
  if (busy + waiting >= wanted_ ||
      now - wanted_at_ > std::chrono::milliseconds(100)) {
    wanted_ = std::max(busy + waiting, 1);
    wanted_at_ = now;
  }
  CoreClaim::Grant grant = claim_->Renew(wanted_, busy);
  if (grant.pause) {
    network_->Pause(true);
    while (grant.pause) grant = claim_->Renew(wanted_, busy);
    network_->Pause(false);
    clock_.Skip();
  }
  cores_ = grant.cores;
  for (const auto& supervisor : supervisors_) {
    if (busy < cores_ && supervisor && supervisor->idle()) {
      supervisor->Start();
      ++busy;
    }
  }
}

void AgentSet::FlushInTurn() {
  int spare = cores_ - CountBusy(clock_.Read());
  std::vector<int> waiting;
  for (int agent = 0; agent < size(); ++agent) {
    if (supervisor(agent) != nullptr && supervisor(agent)->has_work())
      waiting.push_back(agent);
  }
  for (; spare > 0 && !waiting.empty(); --spare) {
    const auto next = std::ranges::min_element(
        waiting, {}, [&](int agent) { return used_[agent]; });
    supervisor(*next)->Flush();
    waiting.erase(next);
  }
  // A busy agent gets more only while no other needs its core. Endings need
  // none.
  const bool contended = spare < 0 || !waiting.empty();
  for (const auto& supervisor : supervisors_) {
    if (supervisor && (!contended || supervisor->backlog() == 0))
      supervisor->Flush();
  }
}

}  // namespace unoref
