// Looks after one agent process: it sends decisions, times them, and
// restarts or retires the agent. docs/protocol.md has the policy.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "referee/play/match/batch.h"
#include "referee/play/match/decision_queue.h"
#include "referee/play/match/network.h"

namespace unoref {

// Until it has given this many answers, a silent bot may be loading a model.
inline constexpr int kWarmUpAnswers = 10;

// What came back for a decision, or what stands for it.
struct Reply {
  Action action;
  uint32_t think_micros = 0;
  std::string note;
};

// Random, so that no id is used twice even with an agent that outlives a run.
uint64_t FirstId();

// Trouble with an agent.
struct AgentNotice {
  int agent = 0;
  std::string text;  // A clause that follows its name.
  // What it said in place of an action, such as the text of an exception.
  std::string note = {};
};

class AgentSupervisor final : private Network::Listener {
 public:
  // What a supervisor needs of the driver.
  class Owner {
   public:
    virtual ~Owner() = default;
    virtual const Table& table(Ask ask) = 0;
    virtual EventCursor& cursor(Ask ask) = 0;
    // Every ask is settled exactly once. Returns where its reply goes, which
    // has no note yet.
    virtual Reply& Settle(Ask ask) = 0;
    virtual void Notice(AgentNotice notice) = 0;
  };

  // Decision and match ids count up from `first_id`.
  AgentSupervisor(int agent, const Setup& setup, const Timing& timing,
                  uint64_t first_id, Network& network, FairClock& clock,
                  Owner& owner);

  // It begins `off`. Once it is wanted it is `idle`, until its turn to start.
  void Want();
  void Start();
  // Sends the last endings, and turns it off. It must have nothing to decide.
  void Stop();
  // Retires it unasked.
  void Withdraw() { state_ = State::kRetired; }

  bool off() const { return state_ == State::kOff; }
  bool idle() const { return state_ == State::kIdle; }
  bool starting() const { return idle() || state_ == State::kStarting; }
  bool retired() const { return state_ == State::kRetired; }
  // Why the agent never came up, if it did not.
  const std::optional<std::string>& start_failure() const {
    return start_failure_;
  }
  int capacity() const { return capacity_; }
  // Whether it may be using a core: it owes an answer, or has just been
  // started.
  bool busy(Duration now) const;
  bool slow_to_start(Duration now) const {
    return state_ == State::kStarting && !busy(now);
  }
  // Whether it was asked so lately that even a quick bot would be at work.
  bool just_asked(Duration now) const {
    return queue_.asking() && now < quick_until_;
  }
  Duration asked_at() const { return asked_at_; }
  // Whether its next batch would be any larger for waiting.
  bool batch_can_grow() const { return queue_.has_room(); }
  // Whether a Flush would make it busy.
  bool has_work() const {
    return state_ == State::kUp && queue_.backlog() > 0 && !queue_.asking();
  }
  // The decisions that it has yet to settle.
  int backlog() const { return queue_.backlog(); }
  // Answers that were dropped as late, repeated or unknown.
  int64_t dropped() const { return dropped_; }

  uint64_t NewMatchId() { return next_match_id_++; }
  // With `at_once`, a batch that fills up goes out before the next Flush.
  void AskFor(Ask ask, bool at_once);
  void TellEnding(Ask ask);
  // Sends what is waiting, unless the agent is better left to its work.
  void Flush();

  // When `Expire` next has work to do.
  Duration deadline() const;
  // All that had arrived by `heard_until` must have been passed on.
  void Expire(Duration heard_until);

 private:
  enum class State : uint8_t {
    kOff,
    kIdle,
    kStarting,
    kUp,
    kRestarting,
    kRetired
  };

  bool strict() const override { return timing_.strict; }
  void OnUp(int capacity) override;
  void OnAnswers(const wire::PlayResponse& response) override;
  void OnDown(const Loss& loss) override;
  void OnNotice(const std::string& text) override {
    owner_.Notice({agent_, text});
  }

  Duration LongestSilence() const;
  void Fill();
  void SendBatch();
  void Settle(Ask ask, const Action& action, Duration think,
              absl::string_view note);
  void PenaliseOldest(Action::Kind kind, absl::string_view note);
  void Restart(const std::string& reason);
  void Retire(const std::string& reason);

  const int agent_;
  const Setup& setup_;
  const Timing timing_;
  Network& network_;
  FairClock& clock_;
  Owner& owner_;

  State state_ = State::kOff;
  DecisionQueue queue_;
  Batch batch_;
  uint64_t next_match_id_;
  int capacity_ = 0;

  Duration down_since_{0};
  Duration asked_at_{0};
  Duration quick_until_{0};
  Duration extended_until_{0};  // For a decision during which it had no core.
  int timeouts_in_a_row_ = 0;
  int restarts_without_answer_ = 0;
  int warm_up_left_ = 0;      // In answers.
  Duration warm_up_time_{0};  // That it may yet be silent for, in all.
  bool has_hung_ = false;  // While it warmed up, so it is not waited for again.
  int64_t dropped_ = 0;
  int junk_ = 0;  // Recent empty messages and dropped answers.
  bool has_failed_to_answer_ = false;
  std::optional<std::string> start_failure_;
};

}  // namespace unoref
