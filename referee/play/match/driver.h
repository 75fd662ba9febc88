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
#include "referee/play/match/handover.h"
#include "referee/play/match/table.h"
#include "referee/play/match/throttle.h"

namespace unoref {

class Person;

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
    AgentSet::Settings agents;
    int concurrency = 0;  // Of all that share a `handover`. 0 for enough to
                          // keep the agents busy.
    // A seat's notes are dropped once they add up to this in a match.
    size_t max_note_bytes = std::numeric_limits<size_t>::max();
    Handover* handover = nullptr;  // If other drivers have some of the agents.
    // If one plays. They follow the log, so each prompt is stored at once.
    Person* person = nullptr;
  };

  // `network` may be null if its agents are all built in.
  Driver(const Setup& setup, const Settings& settings, const Clock& clock,
         Network* network, MatchSource& source);

  AgentSet& agents() { return agents_; }

  // Hears from agents and runs their clocks, for at most a few milliseconds.
  // Call it in turn with `Play`.
  void Listen() { agents_.Listen(/*wait=*/!out_of_time_); }

  // Applies what was heard and asks what follows, for at most a few
  // milliseconds. Returns whether it may have more to do.
  bool Play();

  // Stores what every match in progress has done so far. Call it last, when no
  // other driver is playing either.
  void Finish();

 private:
  int Concurrency() const;
  void Receive(size_t most);
  bool BeginMatch(int concurrency);
  void Add(OpenTable open);
  void Advance(int index);
  void AskSeats(int index);
  void HearPerson();
  void ApplyReplies(int index);
  bool EndRound(int index);
  AgentSupervisor& SupervisorOf(OpenTable& slot, Seat seat);
  void Pass(int index, Seat to);
  void Store(OpenTable& slot);
  void StoreOlderThan(Duration age);
  bool OutOfTime();
  bool PastMatchTime(const OpenTable& slot, Seat seat) const;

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
  std::vector<OpenTable> slots_;
  std::vector<int> free_slots_;
  std::deque<int> ready_;  // Slots that await no agent.
  std::vector<OpenTable> received_;
  std::vector<std::vector<OpenTable>> passed_;  // By driver.
  std::atomic<int> own_open_ = 0;
  std::atomic<int>& open_;  // That, or the handover's.
  Throttle throttle_;
  std::optional<Ask> person_asked_;

  Duration step_ends_{0};
  Duration looked_at_;  // For tables to store.
  int prompts_ = 0;
  bool out_of_time_ = false;
};

}  // namespace unoref
