// One match and its record. Live play, `resume`, `verify` and `replay` all step
// a Table, so they cannot disagree. It has no clock and does no I/O.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "referee/game/chance/shuffler.h"
#include "referee/game/rules/match.h"
#include "referee/play/log/frame.h"
#include "referee/play/log/packing.h"
#include "referee/play/match/result.h"

namespace unoref {

namespace log::v1 {
class MatchRecord;
}

inline constexpr size_t kMaxNoteSize = 256;

// What all the tables of a tournament share.
struct Setup {
  Setup(const Options& options, int fault_limit, const Keys& keys);

  Options options;
  int fault_limit;
  Keys keys;
  Hash rules_hash;
};

// What came back for one prompt.
struct Input {
  Move move;
  uint32_t think_micros = 0;  // 0 if it was not timed.
  absl::string_view note = {};
};

class Table;

// Follows a table step by step, to tell its transcript.
class TableObserver {
 public:
  virtual ~TableObserver() = default;
  // Before the input takes effect.
  virtual void OnInput(const Table& /*table*/, const Input& /*input*/) {}
  virtual void OnEvent(const Table& /*table*/, const Event& /*event*/) {}
  // After a round's last event, also when a forfeit cuts it short.
  virtual void OnRoundEnd(const Table& /*table*/) {}
};

class Table final : private Observer {
 public:
  // Deals the first round. `setup` and any `observer` must outlive the table.
  Table(const Setup& setup, const Fixture& fixture,
        TableObserver* observer = nullptr);
  ~Table() override;

  const Setup& setup() const { return setup_; }
  const Fixture& fixture() const { return result_.fixture; }
  const Match& match() const { return match_; }

  // The seed of a seat's next decision.
  uint32_t seed(Seat seat) const { return seeds_[seat].Peek(); }

  // Of each of a seat's timed decisions so far.
  absl::Span<const uint32_t> think_micros(Seat seat) const {
    return result_.seats[seat].think_micros;
  }

  // The referee's move for a seat that has forfeited.
  Action StandIn(Seat seat) const {
    return RandomAction(match_.round().view(seat), seed(seat));
  }

  // Inputs go in seat order, so the input is for `match().asked().first()`.
  void Apply(const Input& input);

  // Call this when `match().needs_deal()`, before any other change.
  void Deal();

  // The packed events of the current round.
  absl::string_view round_events() const {
    return absl::string_view(events_).substr(round_start_.events);
  }

  // What is not yet in a frame.
  absl::string_view unstored_inputs() const {
    return absl::string_view(inputs_).substr(stored_.inputs);
  }
  absl::string_view unstored_events() const {
    return absl::string_view(events_).substr(stored_.events);
  }
  size_t unstored_size() const {
    return unstored_inputs().size() + unstored_events().size() + remarks_size_;
  }

  // Puts all that is unstored in the match's next frame.
  std::string TakeFrame();

  // For a replay: takes a frame from the log as the match's next. `chain` has
  // followed that frame.
  void MarkStored(const Chain& chain);
  const Chain& chain() const { return chain_; }

  // How many events the match has had.
  int64_t event_count() const { return event_count_; }

  // With thousands of tables open, none is still in the cache when its turn
  // comes, and waiting for memory would take a third of the referee's time. The
  // second of these reads what the first has fetched.
  void PrefetchState() const;
  void PrefetchRecord() const;

  // Call it once, when the match is over and stored.
  MatchResult TakeResult();

 private:
  struct Position {
    size_t inputs = 0;
    size_t events = 0;
  };

  void OnEvent(const Event& event) override;
  void Remark(const Input& input);
  void EndRound();

  const Setup& setup_;
  TableObserver* observer_;
  Shuffler shuffler_;
  PerSeat<Rng> seeds_;

  // These hold the current round, and whatever else is unstored.
  std::string inputs_;
  std::string events_;
  Position round_start_;
  Position stored_;
  int unstored_input_count_ = 0;
  int64_t event_count_ = 0;

  // For the next frame: its seating and notes, and its think times.
  std::unique_ptr<log::v1::MatchRecord> record_;
  std::vector<uint32_t> think_micros_;
  size_t remarks_size_ = 0;
  Chain chain_;

  MatchResult result_;
  Match match_;
};

}  // namespace unoref
