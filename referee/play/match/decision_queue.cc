#include "referee/play/match/decision_queue.h"

#include <utility>

#include "referee/platform/system/invariant.h"

namespace unoref {

void DecisionQueue::Start(int capacity) {
  capacity_ = capacity;
  limit_ = 1;
}

void DecisionQueue::Stop() {
  oldest_id_ = next_id();
  for (; !open_.empty(); open_.pop_back()) {
    if (const auto& ask = open_.back()) waiting_.push_front(*ask);
  }
  unsettled_ = 0;
  limit_ = 0;
  stalled_ = false;
}

std::deque<Ask> DecisionQueue::Drain() {
  Stop();
  return std::exchange(waiting_, {});
}

std::optional<Ask> DecisionQueue::OpenNext() {
  if (waiting_.empty() || unsettled_ + (stalled_ ? 1 : 0) >= limit_) {
    return std::nullopt;
  }
  open_.emplace_back(waiting_.front());
  waiting_.pop_front();
  ++unsettled_;
  return open_.back();
}

void DecisionQueue::MarkSent(Duration now) {
  if (!timing() && !stalled_) started_ = now;
  unsent_id_ = next_id();
}

std::optional<Ask> DecisionQueue::Answer(uint64_t id, Duration now) {
  if (std::exchange(stalled_, false)) started_ = now;
  if (id < oldest_id_ || id >= unsent_id_ || !open_[id - oldest_id_]) {
    return std::nullopt;
  }
  if (id == oldest_id_) started_ = now;
  limit_ = std::min(limit_ + 1, capacity_);
  return Settle(id - oldest_id_);
}

Ask DecisionQueue::GiveUpOldest() {
  INVARIANT(timing());
  stalled_ = true;
  return Settle(0);
}

Ask DecisionQueue::Settle(size_t index) {
  INVARIANT(unsettled_ > 0 && open_[index].has_value());
  const Ask ask = std::exchange(open_[index], std::nullopt).value_or(Ask{});
  --unsettled_;
  for (; !open_.empty() && !open_.front(); open_.pop_front()) ++oldest_id_;
  return ask;
}

}  // namespace unoref
