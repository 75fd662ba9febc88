#include "referee/training/learner.h"

#include <cmath>

namespace unoref {

namespace {

constexpr float kLimit = NeuralNetwork::kLimit;

// A layer's part of a vector that is laid out as NeuralNetwork::weights is.
// Each unit is a column.
auto UnitsOf(auto& vector, int layer) {
  return vector
      .segment(
          NeuralNetwork::Offset(layer),
          NeuralNetwork::kWidths[layer] * NeuralNetwork::kWidths[layer + 1])
      .reshaped(NeuralNetwork::kWidths[layer],
                NeuralNetwork::kWidths[layer + 1]);
}

auto BiasesOf(auto& vector, int layer) {
  const int units = NeuralNetwork::kWidths[layer + 1];
  return vector.segment(NeuralNetwork::Offset(layer + 1) - units, units);
}

}  // namespace

Learner::Learner(Rng rng)
    : weights_(Eigen::VectorXf::Zero(NeuralNetwork::kSize)),
      mean_(weights_),
      squares_(weights_) {
  // The outputs begin at zero.
  for (int layer = 0; layer < 2; ++layer) {
    const float reach = std::sqrt(4.0F / NeuralNetwork::kWidths[layer]);
    for (float& weight : UnitsOf(weights_, layer).reshaped())
      weight = reach * (rng.Below(2001) - 1000) / 1000;
    BiasesOf(weights_, layer).setConstant(0.1F);
  }
}

NeuralNetwork Learner::Rounded() const {
  NeuralNetwork network;
  std::ranges::transform(weights_, network.weights.begin(), [](float weight) {
    return static_cast<int16_t>(std::lrint(weight * NeuralNetwork::kWeightOne));
  });
  return network;
}

Learner::Activations Learner::Forward(
    const std::vector<Features>& examples) const {
  using Inputs = Eigen::Matrix<int16_t, Features::kSize, 1>;
  Activations layers = {Matrix(Features::kSize, examples.size())};
  for (int i = 0; i < std::ssize(examples); ++i) {
    layers[0].col(i) =
        Inputs::Map(examples[i].data()).cast<float>() / Features::kOne;
  }
  for (int layer = 0; layer < 3; ++layer) {
    Matrix& next = layers[layer + 1];
    next.noalias() =
        Matrix(UnitsOf(weights_, layer)).transpose() * layers[layer];
    next.colwise() += BiasesOf(weights_, layer);
    if (layer < 2) next = next.cwiseMax(0).cwiseMin(kLimit);
  }
  return layers;
}

Eigen::VectorXf Learner::Gradient(const Activations& activations,
                                  Matrix slopes) const {
  Eigen::VectorXf gradient(NeuralNetwork::kSize);
  for (int layer = 2; layer >= 0; --layer) {
    const Matrix& inputs = activations[layer];
    UnitsOf(gradient, layer) = Matrix(inputs * slopes.transpose());
    BiasesOf(gradient, layer) = slopes.rowwise().sum();
    if (layer == 0) break;
    const Matrix back = Matrix(UnitsOf(weights_, layer)) * slopes;
    slopes = back.array() *
             (inputs.array() > 0 && inputs.array() < kLimit).cast<float>();
  }
  return gradient;
}

void Learner::Step(const Eigen::VectorXf& gradient, float rate) {
  ++steps_;
  mean_ += 0.1F * (gradient - mean_);
  squares_ += 0.005F * (gradient.cwiseAbs2() - squares_);
  const float unbiased =
      std::sqrt(1 - std::pow(0.995F, steps_)) / (1 - std::pow(0.9F, steps_));
  weights_.array() -=
      rate * (unbiased * mean_.array() / (squares_.array().sqrt() + 1e-6F) +
              0.01F * weights_.array());
  weights_ = weights_.cwiseMax(-0.99F * kLimit).cwiseMin(0.99F * kLimit);
}

}  // namespace unoref
