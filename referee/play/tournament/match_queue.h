// Which matches begin next, for a local run and for a server.

#pragma once

#include <limits>
#include <map>
#include <vector>

#include "referee/play/tournament/tournament.h"
namespace unoref {

class MatchQueue {
 public:
  // It holds every match that `tournament` has no result for, also those that
  // are added later.
  explicit MatchQueue(const Tournament& tournament) : tournament_(tournament) {}

  // Takes up to `most` of the first matches that may begin now. They have
  // consecutive positions, and are whole deals if `most` and all that was
  // recorded or put back are.
  std::vector<Fixture> Take(int most);

  // No position before this one is free.
  int next() const { return free_.begin()->first; }

  // For positions that were taken, from `begin` to before `end`, and will not
  // be played after all.
  void PutBack(int begin, int end);

 private:
  const Tournament& tournament_;
  // Ranges of positions, from each one's beginning to its end.
  std::map<int, int> free_ = {{0, std::numeric_limits<int>::max()}};
};

}  // namespace unoref
