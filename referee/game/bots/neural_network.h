// A small neural network in integers, so that it gives the same result on every
// machine: two hidden layers, whose units are clipped to the range 0 to 8.

#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>

namespace unoref {

// A network's inputs, which are added in turn. The rest are zero.
class Features {
 public:
  static constexpr int kSize = 136;
  static constexpr int kOne = 16;

  void Flag(bool flag) { Put(flag ? kOne : 0); }
  // `count / unit`, up to 8.
  void Count(int count, int unit = 1) {
    Put(std::clamp(count * kOne / unit, 0, 8 * kOne - 1));
  }
  // `flags` inputs, of which the first `count` are set.
  void AtLeast(int count, int flags) {
    for (int i = 0; i < flags; ++i) Flag(count > i);
  }
  // `flags` inputs, of which only number `index` is set.
  void OneOf(int index, int flags) {
    for (int i = 0; i < flags; ++i) Flag(index == i);
  }

  const int16_t* data() const { return values_.data(); }

 private:
  void Put(int value) {
    assert(size_ < kSize);
    values_[size_++] = static_cast<int16_t>(value);
  }

  alignas(16) std::array<int16_t, kSize> values_ = {};
  int size_ = 0;
};

struct NeuralNetwork {
  static constexpr std::array kWidths = {Features::kSize, 96, 32, 2};
  // Where a layer begins in `weights`: a row for each unit, and then the
  // biases.
  static constexpr int Offset(int layer) {
    return layer == 0
               ? 0
               : Offset(layer - 1) + (kWidths[layer - 1] + 1) * kWidths[layer];
  }
  static constexpr int kSize = (kWidths[0] + 1) * kWidths[1] +
                               (kWidths[1] + 1) * kWidths[2] +
                               (kWidths[2] + 1) * kWidths[3];

  // What stands for 1 in a weight, a hidden unit and an output. With weights
  // below 8, no sum overflows 32 bits.
  static constexpr int kWeightOne = 1024;
  static constexpr int kHiddenOne = 256;
  static constexpr int kOutputOne = kWeightOne * kHiddenOne;
  static constexpr int kLimit = 8;

  std::array<int, 2> Run(const Features& features) const;

  alignas(16) std::array<int16_t, kSize> weights;
};

}  // namespace unoref
