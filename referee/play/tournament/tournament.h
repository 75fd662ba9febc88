// The matches that a run is to play, and what their results add up to. It is
// rebuilt from the log, by the same calls that built it in play.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "referee/play/tournament/comparison.h"
#include "referee/play/tournament/format.h"
#include "referee/play/tournament/plan.h"
#include "referee/play/tournament/ratings.h"
#include "referee/play/tournament/tally.h"

namespace unoref {

// Results count in the order of the schedule, so early ones wait. To bound
// them, no match begins this far ahead of the first unfinished one.
inline constexpr int kMaxMatchesAhead = 65'536;

class Tournament {
 public:
  struct FirstFault {
    int match;
    int agent;
  };

  // `plan` must outlive this.
  explicit Tournament(const Plan& plan);

  const Plan& plan() const { return plan_; }

  // A shard plays only some matches. Positions number this run's from 0. A
  // result may call for a tie-break, and so add to them.
  int size() const { return size_; }
  int MatchAt(int position) const;
  std::optional<int> PositionOf(int match) const;

  // Nothing until the earlier stages are over.
  std::optional<Fixture> FixtureOf(int match) const;

  // Whether a match from a log or a worker is the schedule's. OutOfRange if the
  // earlier stages are not over, and otherwise DataLoss with the reason.
  absl::Status Check(const Fixture& fixture) const;

  // Each match once, in any order. Those after a comparison's verdict are
  // ignored.
  void Record(MatchResult result);
  bool Recorded(int position) const;

  // Counts the results that are waiting for an earlier one, for the summary of
  // an unfinished run. Nothing may be recorded afterwards.
  void CountStragglers();

  bool complete() const { return counted_ == size_ || decided(); }
  // The first position without a result.
  int frontier() const { return counted_; }
  int finished() const { return matches_ + static_cast<int>(waiting_.size()); }

  int matches() const { return matches_; }
  int64_t rounds() const { return rounds_; }
  int64_t decisions() const { return decisions_; }
  Hash digest() const { return digest_.Finish(); }
  Hash matches_hash() const { return matches_hash_.Finish(); }
  const Tally& tally(int agent) const { return tallies_[agent]; }
  const Outcomes& outcomes() const { return outcomes_; }
  const Format& format() const { return *format_; }
  const std::optional<SequentialTest>& test() const { return test_; }
  const std::optional<FirstFault>& first_fault() const { return first_fault_; }

 private:
  bool decided() const {
    return test_ && test_->verdict() != SequentialTest::Verdict::kUndecided;
  }
  int DealOf(int match) const { return (match - 1) / deal_size_ + 1; }
  void CountInTurn(const MatchResult& result);
  void Count(const MatchResult& result);

  const Plan& plan_;
  std::unique_ptr<Format> format_;
  int deal_size_;   // How many matches share a deal.
  int deal_step_;   // This run plays every so many deals,
  int first_deal_;  // from this one.
  int size_;

  int counted_ = 0;
  std::map<int, MatchResult> waiting_;  // By position.

  int matches_ = 0;
  int64_t rounds_ = 0;
  int64_t decisions_ = 0;
  Hasher digest_{"digest"};
  Hasher matches_hash_{"matches"};
  std::vector<Tally> tallies_;
  Outcomes outcomes_;
  std::optional<SequentialTest> test_;
  int pair_half_points_ = 0;
  std::optional<FirstFault> first_fault_;
};

}  // namespace unoref
