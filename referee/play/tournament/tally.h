// One agent's counts over its matches.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "referee/play/match/result.h"

namespace unoref {

class Tally {
 public:
  void Add(const MatchResult& result, Seat seat);

  // The think time that this fraction of the timed decisions did not exceed, to
  // within 2%; zero if there were none.
  std::chrono::microseconds Think(double fraction) const;

  int64_t matches = 0;
  int64_t wins = 0;  // Unshared first places.
  int64_t illegal = 0;
  int64_t timeouts = 0;
  int64_t missed_uno = 0;
  int64_t forfeits = 0;
  bool retired = false;

 private:
  std::vector<int64_t> think_buckets_;
  int64_t timed_ = 0;
};

}  // namespace unoref
