#pragma once

#include <cstdint>

namespace unoref {

// SplitMix64: quick, the same on every build, and predictable from its output.
// It is for a bot's own choices, never for real cards.
class Rng {
 public:
  Rng() = default;
  explicit Rng(uint64_t seed) : state_(seed) {}

  uint32_t Peek() const {
    uint64_t z = state_ + kStep;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return (z ^ (z >> 31)) >> 32;
  }

  uint32_t Next() {
    const uint32_t value = Peek();
    state_ += kStep;
    return value;
  }

  // A number from 0 to `count` - 1.
  int Below(int count) {
    return static_cast<int>(uint64_t{Next()} * count >> 32);
  }

 private:
  static constexpr uint64_t kStep = 0x9E3779B97F4A7C15;

  uint64_t state_ = 0;
};

}  // namespace unoref
