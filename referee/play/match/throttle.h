#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

#include "referee/play/match/clock.h"

namespace unoref {

// Chooses how many matches to keep in progress: about as many as the agents
// answer in a tenth of a second. Fewer would make batches small. More would
// only queue, and hold back the first results, which `compare` is waiting for.
class Throttle {
 public:
  void CountAnswer() { ++answers_; }

  void Tick(Duration now) {
    if (now - period_began_ < std::chrono::milliseconds(100)) return;
    period_began_ = now;
    earlier_answers_ = std::exchange(answers_, 0);
  }

  int Concurrency(int least, int most) const {
    return std::min(std::max({answers_, earlier_answers_, least}), most);
  }

 private:
  Duration period_began_{0};
  int answers_ = 0;
  int earlier_answers_ = 0;
};

}  // namespace unoref
