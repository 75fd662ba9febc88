#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "referee/play/match/result.h"

namespace unoref {

// Tables that are even by seats, and nearly so by pairs and by neighbours.
//
// A cycle takes one pattern of agent numbers and adds 0, 1, 2... to each,
// modulo the number of agents, so every agent sits in every seat once. Two
// agents then meet as often as their difference occurs in the pattern, and each
// pattern is chosen greedily to use the differences that have occurred least.
class Rotation {
 public:
  Rotation(int agents, int seats, int64_t cycles);

  int64_t size() const { return cycles_ * agents_; }
  Seating At(int table) const;

 private:
  int agents_;
  int64_t cycles_;
  std::vector<Seating> patterns_;
};

// The same order round the table, begun `turns` places on.
inline Seating Turned(Seating seating, int turns) {
  std::ranges::rotate(seating, seating.begin() + turns);
  return seating;
}

inline int64_t DivideUp(int64_t number, int divisor) {
  return (number + divisor - 1) / divisor;
}

}  // namespace unoref
