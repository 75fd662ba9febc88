#pragma once

#include "referee/play/match/table.h"

namespace unoref {

// Numbers the moments of a match, from 0: each prompt, and each end of a round.
class MomentCounter {
 public:
  // Whether the input is the first of a new moment.
  bool OnInput(const Table& table, const Input& input) {
    const bool first = unanswered_.empty();
    if (first) {
      unanswered_ = table.match().asked();
      ++count_;
    }
    unanswered_.erase(input.move.seat);
    return first;
  }

  // For the end of a round, or the prompt at which an unfinished match stands.
  void Add() {
    unanswered_ = {};
    ++count_;
  }

  int count() const { return count_; }
  int last() const { return count_ - 1; }

 private:
  int count_ = 0;
  SeatSet unanswered_;
};

}  // namespace unoref
