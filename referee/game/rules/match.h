// A match: rounds until somebody reaches the target, with scores, forfeits and
// final ranks. Like Round, it is a pure state machine and a plain value.
#pragma once

#include "referee/game/rules/round.h"

namespace unoref {

// Changes when a ruling does, so that a log says how to replay it.
inline constexpr int kRulesVersion = 1;

class Match {
 public:
  // A seat forfeits at its `fault_limit`th illegal move or timeout.
  Match(const Options& options, int seats, int fault_limit);

  // A match in mid-play, as a seat imagines it. `scores` are from before
  // `round`.
  Match(const Round& round, const PerSeat<int>& scores, SeatSet forfeited,
        int round_number, int fault_limit, Seat dealer = 0);

  // Call this while `needs_deal`: at the start, and after each round.
  void Deal(World world);
  bool needs_deal() const { return round_.over() && !over_; }

  // `seat` must be asked. After a forfeit the same prompt is asked again, for
  // the referee to answer, unless the forfeit ends the match.
  Fault Answer(Seat seat, const Action& action, World world);
  SeatSet asked() const {
    return over_ ? SeatSet{} : round_.asked() - leaving_;
  }

  bool over() const { return over_; }
  int seats() const { return round_.board().seats; }
  const Round& round() const { return round_; }
  Seat dealer() const { return dealer_; }
  SeatSet forfeited() const { return forfeited_; }
  int score(Seat seat) const { return scores_[seat]; }
  int faults(Seat seat) const { return faults_[seat]; }

  // One more than the number of seats that are ahead.
  int Rank(Seat seat) const;

 private:
  Seat DrawForDealer(Chance& chance) const;
  void ForfeitLeavingSeats(World world);
  void ScoreRound(World world);
  void End(World world);

  int fault_limit_;
  bool over_ = false;
  Seat dealer_ = 0;
  SeatSet forfeited_;
  // Seats that forfeit at the open prompt, and so tie, once it is settled.
  SeatSet leaving_;
  // How many seats had forfeited once this one had, or 0.
  PerSeat<uint8_t> forfeit_order_ = {};
  PerSeat<int> faults_ = {};
  PerSeat<int> scores_ = {};
  Round round_;
};

}  // namespace unoref
