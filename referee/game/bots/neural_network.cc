#include "referee/game/bots/neural_network.h"

namespace unoref {

namespace {

// `one` is what stands for 1 in the inputs.
template <int kLayer>
auto Sums(const NeuralNetwork& network, const int16_t* inputs, int one) {
  constexpr int kInputs = NeuralNetwork::kWidths[kLayer];
  constexpr int kUnits = NeuralNetwork::kWidths[kLayer + 1];
  const int16_t* const rows =
      network.weights.data() + NeuralNetwork::Offset(kLayer);
  const int16_t* const biases = rows + kUnits * kInputs;
  std::array<int, kUnits> sums;
  for (int unit = 0; unit < kUnits; ++unit) {
    const int16_t* const row = rows + unit * kInputs;
    int sum = 0;
    for (int i = 0; i < kInputs; ++i) sum += row[i] * inputs[i];
    sums[unit] = sum + biases[unit] * one;
  }
  return sums;
}

template <int kLayer>
auto HiddenUnits(const NeuralNetwork& network, const int16_t* inputs, int one) {
  const int divisor =
      NeuralNetwork::kWeightOne * one / NeuralNetwork::kHiddenOne;
  const auto sums = Sums<kLayer>(network, inputs, one);
  std::array<int16_t, NeuralNetwork::kWidths[kLayer + 1]> units;
  std::ranges::transform(sums, units.begin(), [&](int sum) {
    return static_cast<int16_t>(
        std::clamp((sum + divisor / 2) / divisor, 0,
                   NeuralNetwork::kLimit * NeuralNetwork::kHiddenOne));
  });
  return units;
}

}  // namespace

std::array<int, 2> NeuralNetwork::Run(const Features& features) const {
  const auto first = HiddenUnits<0>(*this, features.data(), Features::kOne);
  const auto second = HiddenUnits<1>(*this, first.data(), kHiddenOne);
  return Sums<2>(*this, second.data(), kHiddenOne);
}

}  // namespace unoref
