// Plackett-Luce ratings on the Elo scale, with 95% intervals (docs/ratings.md).
#pragma once

#include <cstdint>
#include <vector>

#include "referee/play/match/result.h"

namespace unoref {

// The order of finish of every rated match, in two bytes a seat.
struct Outcomes {
  struct Place {
    uint16_t agent : 12;
    uint16_t rank : 4;
  };

  // Matches of one deal must come together. One that a retired agent never
  // began says nothing about anybody, and is left out.
  void Add(const MatchResult& result,
           const PerSeat<double>* seats_luck = nullptr);

  int agents = 0;
  int seats = 0;
  std::vector<Place> places = {};      // For each match, from first to last.
  std::vector<bool> shares_deal = {};  // For each match: with the one before.
  int last_deal = 0;
  // For each match, how many it stands for. Without these, one.
  std::vector<double> counts = {};
  // For each place, the wins that its cards were worth. With these, the ratings
  // have luck taken out.
  std::vector<float> luck = {};
};

class Ratings {
 public:
  explicit Ratings(const Outcomes& outcomes);

  // The mean over all agents is 0.
  double elo(int agent) const { return elo_[agent]; }
  int64_t rated_matches(int agent) const { return matches_[agent]; }

  // Half the width of the 95% interval of a rating, and of a difference.
  double Margin(int agent) const;
  double Margin(int agent, int other) const;

 private:
  double covariance(int a, int b) const {
    return covariance_[a * elo_.size() + b];
  }

  std::vector<double> elo_;
  std::vector<int64_t> matches_;
  std::vector<double> covariance_;
};

// The margin to expect of unpaired matches between equal agents that each play
// `matches_each`.
double ExpectedMargin(int agents, int seats, double matches_each);

}  // namespace unoref
