#pragma once

#include <vector>

#include "referee/play/match/table.h"

namespace unoref {

// Which built-in bot an agent plays most like, and how often it agrees.
struct Style {
  bool expert = false;  // Or else `careful`.
  double agreement = 1;
};

// Learns each agent's style from its first few thousand choices. It tells only
// what earlier deals showed, so a style is fixed before a match's cards are
// seen.
class StyleLearner final : public TableObserver {
 public:
  explicit StyleLearner(int agents) : counts_(agents), settled_(agents) {}

  // Call it for each match in order, before that match is replayed to this.
  PerSeat<Style> StylesAt(const Fixture& fixture);
  bool Wants(const Fixture& fixture) const;

  void OnInput(const Table& table, const Input& input) override;

 private:
  // They begin as those of a bot that is much like `careful`.
  struct Counts {
    int choices = 10;
    int as_careful = 9;
    int as_expert = 6;
  };

  std::vector<Counts> counts_;
  std::vector<Counts> settled_;  // As they were before this deal.
  std::vector<int> changed_;
  int deal_ = 0;
};

}  // namespace unoref
