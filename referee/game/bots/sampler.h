// Imagines whole rounds that agree with all that one seat knows. It is given no
// hidden card, so none can show in a sample.

#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "referee/game/bots/knowledge.h"
#include "referee/game/chance/dice.h"
#include "referee/game/rules/round.h"

namespace unoref {

class Sampler {
 public:
  // Fails if the view is not of one whole deck. `knowledge` may be null. With
  // `infer`, it favours the hands that best explain the other seats' choices.
  static absl::StatusOr<Sampler> Make(const View& view,
                                      const Knowledge* knowledge, bool infer);

  View view() const { return {board_, hand_, seat_, drawn_}; }
  // Whether the knowledge is used: it is of the whole round, and fits the view.
  bool informed() const { return informed_; }
  // 0 unless `informed`.
  Seat dealer() const { return dealer_; }

  Round Sample(Dice& dice) const;

 private:
  // Places count through the other hands in seat order, and then down the pile.
  struct Constraint {
    int place;
    // Those that it may hold, as indices of `unseen_`, and the odds of each.
    std::vector<uint8_t> cards = {};
    std::vector<int> weights = {};
  };

  explicit Sampler(const View& view);

  bool Learn(const Knowledge& knowledge, bool infer);
  bool Fits(const Knowledge& knowledge) const;
  bool Arrange(Dice& dice, Pile& cards) const;
  void JudgeBluff(const Pile& kept, Hidden& hidden) const;

  Board board_;
  Hand hand_;
  Seat seat_;
  Card drawn_;
  Pile unseen_;
  std::vector<Constraint> constraints_;  // The tightest first.
  bool informed_ = false;
  Seat dealer_ = 0;
  int kept_ = kDeckSize;  // How many of the last player's cards it had then.
};

}  // namespace unoref
