// Which matches begin next, for a local run and for a server.

#pragma once

#include <vector>

#include "referee/play/tournament/tournament.h"
namespace unoref {

class MatchQueue {
 public:
  // It holds every match from position `next` on that `tournament` has no
  // result for, also those that are added later.
  explicit MatchQueue(const Tournament& tournament, int next = 0)
      : tournament_(tournament), next_(next) {}

  // Takes up to `most` of the first matches that may begin now. They have
  // consecutive positions, and are whole deals if `most` and all that was
  // recorded are.
  std::vector<Fixture> Take(int most);

  int next() const { return next_; }

 private:
  const Tournament& tournament_;
  int next_;
};

}  // namespace unoref
