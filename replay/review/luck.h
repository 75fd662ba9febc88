// How much of a match's result the cards gave. The luck of a deal or a draw is
// the chance of winning after it, less the mean over all that could have come.
// So it averages zero, however good or bad the estimate of that chance is.

#pragma once

#include "referee/play/match/table.h"
#include "replay/review/draws.h"
#include "replay/review/styles.h"

namespace unoref {

class LuckMeter final : public TableObserver {
 public:
  explicit LuckMeter(const PerSeat<Style>& styles) : styles_(styles) {}

  void OnInput(const Table& table, const Input& input) override;
  void OnEvent(const Table& table, const Event& event) override;

  // Each seat's, in wins of the match. They add up to zero.
  const PerSeat<double>& luck() const { return luck_; }

 private:
  const PerSeat<Style> styles_;
  Draws draws_;
  PerSeat<double> luck_ = {};
};

}  // namespace unoref
