// Keeps many matches going at once on one thread: asks each seat, applies what
// comes back, and hands over the record. The clock and the network are
// interfaces, so the simulator runs this same code.
#pragma once

#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "referee/play/match/agent_set.h"
#include "referee/play/match/table.h"
#include "referee/play/match/throttle.h"

namespace unoref {

inline constexpr int kMaxConcurrency = 16'384;

// Where drivers get their matches, and leave the record. Several may call it at
// once.
class MatchSource {
 public:
  virtual ~MatchSource() = default;
  // Null if no match can begin just now.
  virtual std::unique_ptr<Table> NextTable() = 0;
  // A match's last frame comes with its result.
  virtual void Store(int match, absl::string_view frame,
                     std::optional<MatchResult> result) = 0;
  virtual void Notice(AgentNotice notice) = 0;
};

class Driver final : private AgentSupervisor::Owner {
 public:
  struct Settings {
    std::vector<Entrant> entrants;
    Timing timing;
    int concurrency = 0;  // 0 for enough to keep the agents busy.
    // A seat's notes are dropped once they add up to this in a match.
    size_t max_note_bytes = std::numeric_limits<size_t>::max();
    CoreClaim* claim = nullptr;  // As for an AgentSet.
  };

  // Connects the agents. `network` may be null if all are built in.
  Driver(const Setup& setup, const Settings& settings, const Clock& clock,
         Network* network, MatchSource& source);

  AgentSet& agents() { return agents_; }

  // Hears from agents and runs their clocks, for at most a few milliseconds.
  // Once no agent is starting, call it in turn with `Play`.
  void Listen() { agents_.Listen(/*wait=*/!out_of_time_); }

  // Applies what was heard and asks what follows, for at most a few
  // milliseconds. Returns whether any match is in progress.
  bool Play();

  // Stores what every match in progress has done so far.
  void StoreAll();

 private:
  struct Slot {
    std::unique_ptr<Table> table;
    SeatSet asked;    // The seats whose replies are being gathered.
    SeatSet awaited;  // Those of them that an agent has yet to settle.
    PerSeat<Reply> replies;
    PerSeat<EventCursor> cursors;
    PerSeat<size_t> note_bytes;
    PerSeat<int64_t> think_micros;  // In all, if there is a match time.
  };

  Throttle ChooseThrottle() const;
  bool OpenTable();
  void Advance(int index);
  void AskSeats(int index);
  void ApplyReplies(int index);
  void EndRound(int index);
  void Store(Table& table);
  bool OutOfTime();
  bool PastMatchTime(const Slot& slot, Seat seat) const;

  const Table& table(Ask ask) override { return *slots_[ask.table].table; }
  EventCursor& cursor(Ask ask) override {
    return slots_[ask.table].cursors[ask.seat];
  }
  Reply& Settle(Ask ask) override;
  void Notice(AgentNotice notice) override {
    source_.Notice(std::move(notice));
  }

  const Settings settings_;
  MatchSource& source_;
  AgentSet agents_;
  FairClock& clock_;
  std::vector<Slot> slots_;
  std::vector<int> free_slots_;
  std::deque<int> ready_;             // Slots that await no agent.
  std::optional<Throttle> throttle_;  // Once the agents are up.

  Duration step_ends_{0};
  Duration stored_at_;
  int prompts_ = 0;
  bool out_of_time_ = false;
};

}  // namespace unoref
