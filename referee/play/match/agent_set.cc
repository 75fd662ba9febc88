#include "referee/play/match/agent_set.h"

#include <algorithm>

namespace unoref {

AgentSet::AgentSet(const Setup& setup, const Settings& settings,
                   const Clock& clock, Network* network,
                   AgentSupervisor::Owner& owner)
    : entrants_(settings.entrants),
      driver_(settings.driver),
      clock_(clock, settings.timing.move_time),
      network_(network),
      supervisors_(size()),
      claim_(settings.claim),
      cores_(settings.cores),
      cores_are_counted_(claim_ != nullptr),
      used_(size()) {
  for (int agent = 0; agent < size(); ++agent) {
    const Entrant& entrant = entrants_[agent];
    if (entrant.bot != nullptr || !Has(agent)) continue;
    supervisors_[agent] = std::make_unique<AgentSupervisor>(
        agent, setup, settings.timing, entrant.first_id, *network, clock_,
        owner);
    if (entrant.retired) {
      supervisors_[agent]->Withdraw();
    } else if (entrant.life == Entrant::Life::kStarted ||
               entrant.life == Entrant::Life::kDialled) {
      Want(agent);
    }
  }
}

void AgentSet::Want(int agent) {
  supervisor(agent)->Want();
  if (std::ranges::count(active_, agent) == 0) active_.push_back(agent);
}

bool AgentSet::starting() const {
  return std::ranges::any_of(
      active_, [&](int agent) { return supervisor(agent)->starting(); });
}

int AgentSet::capacity() const {
  int capacity = 0;
  for (const int agent : active_) capacity += supervisor(agent)->capacity();
  return capacity;
}

void AgentSet::Listen(bool wait) {
  if (claim_ != nullptr) RenewClaim();
  if (network_ == nullptr) return;
  // Clocks are judged by the time before the poll, so that an answer which was
  // waiting for the referee is always read first.
  const Duration now = clock_.Read();
  Duration due = Duration::max();
  bool any_idle = false;
  for (const int agent : active_) {
    due = std::min(due, supervisor(agent)->deadline());
    any_idle = any_idle || supervisor(agent)->idle();
  }
  if (any_idle) StartInTurn();
  network_->Poll(std::clamp(due, now, wait ? now + clock_.tick() : now) - now,
                 /*thorough=*/due <= now);
  std::erase_if(active_, [&](int agent) {
    AgentSupervisor& own = *supervisor(agent);
    if (due <= now) own.Expire(now);
    if (own.start_failure()) failed_starts_.push_back(agent);
    return own.off() || own.retired();
  });
}

AgentSet::Load AgentSet::CountLoad(Duration now) const {
  Load load;
  for (const int agent : active_) {
    if (!UsesCores(agent)) continue;
    const AgentSupervisor& own = *supervisor(agent);
    if (own.busy(now)) ++(own.starting() ? load.starting : load.thinking);
    load.just_asked += own.just_asked(now) ? 1 : 0;
    load.to_think += own.has_work() ? 1 : 0;
    load.to_start += own.idle() ? 1 : 0;
  }
  return load;
}

void AgentSet::RenewClaim() {
  const Duration now = clock_.Read();
  const bool halve = now - halved_at_ > std::chrono::seconds(10);
  if (halve) halved_at_ = now;
  for (const int agent : active_) {
    if (halve) used_[agent] /= 2;
    if (supervisor(agent)->busy(now)) used_[agent] += now - counted_at_;
  }
  counted_at_ = now;
  const Load load = CountLoad(now);
  const int busy = load.thinking + load.starting;
  const int wanted = busy + load.to_think + load.to_start;
  if (wanted >= wanted_ || now - wanted_at_ > std::chrono::milliseconds(100)) {
    wanted_ = std::max(wanted, 1);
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
}

// Once clocks run, a start takes a core of its own, and leaves half of them to
// play.
void AgentSet::StartInTurn() {
  Load load = CountLoad(clock_.Read());
  const int most = load.to_think > 0 ? cores_ / 2 : cores_;
  for (const int agent : active_) {
    if (!supervisor(agent)->idle()) continue;
    if (UsesCores(agent) && (playing_ || claim_ != nullptr)) {
      if (load.starting >= std::min(most, cores_ - load.thinking)) continue;
      ++load.starting;
    }
    supervisor(agent)->Start();
  }
}

// A message costs as much as dozens of decisions. So while the cores have work,
// the others' batches are left to grow.
void AgentSet::Flush() {
  const Load load = CountLoad(clock_.Read());
  const int for_starts = std::max(
      load.starting, std::min(load.starting + load.to_start, cores_ / 2));
  cores_are_counted_ = claim_ != nullptr || for_starts > 0;
  // Each core has the next batch ready, so that none waits for the referee.
  int spare = cores_are_counted_ ? cores_ - for_starts - load.thinking
                                 : 2 * cores_ + 1 - load.just_asked;
  const auto takes_turns = [&](int agent) {
    const AgentSupervisor& own = *supervisor(agent);
    // Endings need no core. For a bot that is timed exactly, they must not wait
    // to travel with its next decision.
    if (own.backlog() == 0)
      return UsesCores(agent) && own.capacity() > 1 && !cores_are_counted_;
    return UsesCores(agent) && (cores_are_counted_ || own.batch_can_grow());
  };
  waiting_.clear();
  for (const int agent : active_) {
    if (!takes_turns(agent)) {
      supervisor(agent)->Flush();
    } else if (supervisor(agent)->has_work()) {
      waiting_.push_back(agent);
    }
  }
  for (; spare > 0 && !waiting_.empty(); --spare) {
    const auto next = std::ranges::min_element(waiting_, {}, [&](int agent) {
      return std::pair(used_[agent], supervisor(agent)->asked_at());
    });
    supervisor(*next)->Flush();
    waiting_.erase(next);
  }
  // A busy agent gets more, and an idle one its endings, only while no other
  // needs the core.
  if (spare < 0 || !waiting_.empty()) return;
  for (const int agent : active_) supervisor(agent)->Flush();
}

}  // namespace unoref
