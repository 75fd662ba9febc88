// One agent's decisions, and their clock.
//
// A queue must not cost a bot its time, so only the oldest open decision is
// timed: from when it was sent or the one before it was settled, whichever is
// later. After a timeout the bot is presumably still busy with that decision,
// so it keeps its place, and the next clock waits, until some answer comes.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "referee/game/rules/seat.h"
#include "referee/play/match/clock.h"

namespace unoref {

// A seat that is waiting for its agent, at one of the driver's tables.
struct Ask {
  int table = 0;
  Seat seat = 0;
};

class DecisionQueue {
 public:
  explicit DecisionQueue(uint64_t first_id) : oldest_id_(first_id) {}

  void Add(Ask ask) { waiting_.push_back(ask); }

  // Lets decisions go out. The limit starts at one and grows by one with each
  // answer, so that a decision which kills the bot cannot, after the restart,
  // take unsent answers with it.
  void Start(int capacity);

  // Takes back the open decisions, which will go out again under new ids.
  void Stop();

  // Stops, and gives up every decision.
  std::deque<Ask> Drain();

  // Opens the next decision under `next_id`, if one waits and there is room.
  std::optional<Ask> OpenNext();
  uint64_t next_id() const { return oldest_id_ + open_.size(); }

  // All that has been opened is now on its way.
  void MarkSent(Duration now);

  // Returns the decision that this answers, or nothing if none is open by that
  // id: the answer is late, repeated or made up.
  std::optional<Ask> Answer(uint64_t id, Duration now);

  // Settles the decision whose clock is running, without an answer.
  Ask GiveUpOldest();

  bool timing() const { return !stalled_ && oldest_id_ < unsent_id_; }
  // Of the decisions that have been opened, sent or not.
  int unsettled() const { return unsettled_; }
  int backlog() const { return unsettled_ + static_cast<int>(waiting_.size()); }
  // Whether the agent can take more decisions than it has.
  bool has_room() const { return backlog() < capacity_; }
  bool stalled() const { return stalled_; }
  // Whether the agent owes an answer, in time or not.
  bool asking() const { return stalled_ || timing(); }
  // When the running clock, or that of the decision given up, started.
  Duration started() const { return started_; }

 private:
  Ask Settle(size_t index);

  std::deque<Ask> waiting_;
  // By id from `oldest_id_`. Settled entries are empty; the first never is.
  std::deque<std::optional<Ask>> open_;
  uint64_t oldest_id_;
  uint64_t unsent_id_ = 0;
  int unsettled_ = 0;
  int limit_ = 0;
  int capacity_ = 0;
  bool stalled_ = false;
  Duration started_{0};
};

}  // namespace unoref
