// Plays rounds with the networks so far, and finds what each should learn.
//
// The evaluator learns the outcome by TD(lambda). It also values the position
// after every answer that the policy could have given, with the true hands. The
// policy, which sees none of them, climbs those values. That has far less noise
// than learning from who won.

#pragma once

#include <Eigen/Core>

#include "referee/game/chance/dice.h"
#include "referee/training/learner.h"

namespace unoref {

struct Gradients {
  Eigen::VectorXf policy;
  Eigen::VectorXf evaluator;
};

// The policy is rewarded for variety, at `temperature` wins for each nat.
Gradients SelfPlay(const Learner& policy, const Learner& evaluator, int rounds,
                   double temperature, uint64_t seed);

// A new round under `options`.
Round DealRound(const Options& options, int seats, Dice& dice,
                Observer& observer);

// Mostly the presets at small tables, and sometimes anything.
Round DealAnyRound(Dice& dice, Observer& observer);

}  // namespace unoref
