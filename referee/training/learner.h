// A NeuralNetwork in floating point, which learns by Adam.

#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

#include "referee/game/bots/neural_network.h"
#include "referee/game/chance/rng.h"

namespace unoref {

class Learner {
 public:
  // A column for each example.
  using Matrix = Eigen::MatrixXf;
  // The inputs, the two hidden layers and the outputs.
  using Activations = std::array<Matrix, 4>;

  explicit Learner(Rng rng);

  NeuralNetwork Rounded() const;
  Activations Forward(const std::vector<Features>& examples) const;
  // `slopes` are those of the loss at each output.
  Eigen::VectorXf Gradient(const Activations& activations, Matrix slopes) const;
  void Step(const Eigen::VectorXf& gradient, float rate);

 private:
  Eigen::VectorXf weights_;
  Eigen::VectorXf mean_;
  Eigen::VectorXf squares_;
  int steps_ = 0;
};

}  // namespace unoref
