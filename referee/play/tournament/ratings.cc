#include "referee/play/tournament/ratings.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace unoref {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Places = absl::Span<const Outcomes::Place>;

// The fit is in natural units: an agent's weight is e to the power of its
// strength.
constexpr double kEloPerUnit = 400 / std::numbers::ln10;
constexpr double kZ95 = 1.959964;

// A normal prior of 400 Elo keeps a perfect score finite.
constexpr double kPriorPrecision = (kEloPerUnit / 400) * (kEloPerUnit / 400);

// What pairing seems to gain is believed only as deals outnumber this.
constexpr double kDoubtedDeals = 10;
// The same for what taking out luck gains.
constexpr double kDoubtedDealsOfLuck = 2;

Places PlacesOf(const Outcomes& outcomes, size_t match) {
  return absl::MakeConstSpan(outcomes.places)
      .subspan(match * outcomes.seats, outcomes.seats);
}

// Returns one match's gradient of the log-likelihood, by place, and adds its
// curvature to `information` if that is given.
//
// Each place but the last is won by one of those left, in proportion to weight.
// Tied agents share their places: each leaves the field a fraction at a time
// (Efron's rule), so at two seats a tie is half a win.
PerSeat<double> Differentiate(Places places, const VectorXd& weights,
                              MatrixXd* information, double count = 1) {
  const auto seats = static_cast<int>(places.size());
  PerSeat<double> gradient = {};
  for (int place = 0; place + 1 < seats; ++place) {
    int first = place;
    int end = place + 1;
    while (first > 0 && places[first - 1].rank == places[place].rank) --first;
    while (end < seats && places[end].rank == places[place].rank) ++end;
    const double share = 1.0 / (end - first);

    PerSeat<double> chance;
    double total = 0;
    for (int i = first; i < seats; ++i) {
      const double left = i < end ? (end - place) * share : 1;
      chance[i] = left * weights[places[i].agent];
      total += chance[i];
    }
    for (int i = first; i < seats; ++i) {
      chance[i] /= total;
      gradient[i] += count * ((i < end ? share : 0) - chance[i]);
    }
    for (int i = first; information != nullptr && i < seats; ++i) {
      double* column = information->col(places[i].agent).data();
      column[places[i].agent] += count * chance[i];
      for (int j = first; j < seats; ++j) {
        column[places[j].agent] -= count * chance[i] * chance[j];
      }
    }
  }
  return gradient;
}

// One match's gradient, less `share` of its luck. Luck averages zero, so the
// gradient keeps its mean, and the fit its target.
PerSeat<double> SlopeOf(const Outcomes& outcomes, size_t match,
                        const VectorXd& weights, double share,
                        MatrixXd* information = nullptr) {
  PerSeat<double> slope =
      Differentiate(PlacesOf(outcomes, match), weights, information,
                    outcomes.counts.empty() ? 1 : outcomes.counts[match]);
  for (int i = 0; share != 0 && i < outcomes.seats; ++i)
    slope[i] -= share * outcomes.luck[match * outcomes.seats + i];
  return slope;
}

// The share of luck that leaves the least variance. It is about 1 between
// equals, and near 0 where one agent wins whatever the cards.
double ShareOfLuck(const Outcomes& outcomes, const VectorXd& weights) {
  double products = 0;
  double squares = 0;
  for (size_t match = 0; match < outcomes.shares_deal.size(); ++match) {
    const PerSeat<double> slope = SlopeOf(outcomes, match, weights, 0);
    for (int i = 0; i < outcomes.seats; ++i) {
      const double luck = outcomes.luck[match * outcomes.seats + i];
      products += slope[i] * luck;
      squares += luck * luck;
    }
  }
  return squares == 0 ? 0 : std::clamp(products / squares, 0.0, 2.0);
}

// Newton's method. Returns the strengths, and leaves the information at them.
VectorXd Fit(const Outcomes& outcomes, double share, MatrixXd& information) {
  const int agents = outcomes.agents;
  VectorXd strengths = VectorXd::Zero(agents);
  for (int iteration = 0; iteration < 100; ++iteration) {
    const VectorXd weights = strengths.array().exp();
    VectorXd gradient = -kPriorPrecision * strengths;
    information = kPriorPrecision * MatrixXd::Identity(agents, agents);
    for (size_t match = 0; match < outcomes.shares_deal.size(); ++match) {
      const Places places = PlacesOf(outcomes, match);
      const PerSeat<double> slope =
          SlopeOf(outcomes, match, weights, share, &information);
      for (size_t i = 0; i < places.size(); ++i) {
        gradient[places[i].agent] += slope[i];
      }
    }
    const VectorXd step = information.llt().solve(gradient);
    const double length = step.cwiseAbs().maxCoeff();
    // A whole step from far away may overshoot.
    strengths += step / std::max(length, 1.0);
    if (length < 1e-4) break;
  }
  return strengths.array() - strengths.mean();
}

// The model takes matches to be independent, but those of one deal are not.
// Returns the sum of the products of their gradients, which is what it misses.
MatrixXd WithinDeals(const Outcomes& outcomes, const VectorXd& weights,
                     double share) {
  MatrixXd products = MatrixXd::Zero(outcomes.agents, outcomes.agents);
  VectorXd earlier = VectorXd::Zero(outcomes.agents);
  std::vector<int> dealt;  // The agents who have played this deal.
  std::vector<bool> is_dealt(outcomes.agents);
  for (size_t match = 0; match < outcomes.shares_deal.size(); ++match) {
    const Places places = PlacesOf(outcomes, match);
    const PerSeat<double> slope = SlopeOf(outcomes, match, weights, share);
    if (!outcomes.shares_deal[match]) {
      for (const int agent : std::exchange(dealt, {})) {
        earlier[agent] = 0;
        is_dealt[agent] = false;
      }
    }
    for (size_t i = 0; i < places.size(); ++i) {
      for (const int other : dealt)
        products(other, places[i].agent) += slope[i] * earlier[other];
    }
    for (size_t i = 0; i < places.size(); ++i) {
      const int agent = places[i].agent;
      earlier[agent] += slope[i];
      if (!is_dealt[agent]) dealt.push_back(agent);
      is_dealt[agent] = true;
    }
  }
  return products + products.transpose();
}

// The variance that the gradients really have, less the model's, which knows
// nothing of the luck that was taken out.
MatrixXd WithinMatches(const Outcomes& outcomes, const VectorXd& weights,
                       double share) {
  MatrixXd products = MatrixXd::Zero(outcomes.agents, outcomes.agents);
  MatrixXd information = products;
  for (size_t match = 0; match < outcomes.shares_deal.size(); ++match) {
    const Places places = PlacesOf(outcomes, match);
    const PerSeat<double> slope =
        SlopeOf(outcomes, match, weights, share, &information);
    for (size_t i = 0; i < places.size(); ++i) {
      for (size_t j = 0; j < places.size(); ++j)
        products(places[j].agent, places[i].agent) += slope[i] * slope[j];
    }
  }
  return products - information;
}

double ToMargin(double variance) {
  return kZ95 * kEloPerUnit * std::sqrt(std::max(variance, 0.0));
}

}  // namespace

void Outcomes::Add(const MatchResult& result,
                   const PerSeat<double>* seats_luck) {
  if (std::ranges::any_of(result.seats, &SeatResult::absent)) return;
  for (Seat seat = 0; seat < seats; ++seat) {
    Place& place = places.emplace_back();
    place.agent = result.fixture.agents[seat];
    place.rank = result.seats[seat].rank;
  }
  std::ranges::sort(places.end() - seats, places.end(), {},
                    [](Place p) { return p.rank * 4096 + p.agent; });
  const Seating& seating = result.fixture.agents;
  for (size_t at = luck.size(); seats_luck != nullptr && at < places.size();
       ++at) {
    const auto* const seat =
        std::ranges::find(seating, static_cast<int>(places[at].agent));
    luck.push_back(static_cast<float>(
        (*seats_luck)[static_cast<Seat>(seat - seating.begin())]));
  }
  shares_deal.push_back(result.fixture.deal == last_deal);
  last_deal = result.fixture.deal;
}

Ratings::Ratings(const Outcomes& outcomes) : matches_(outcomes.agents) {
  const int agents = outcomes.agents;
  for (const auto& place : outcomes.places) ++matches_[place.agent];
  MatrixXd information;
  VectorXd strengths = Fit(outcomes, 0, information);
  const double share = outcomes.luck.empty()
                           ? 0
                           : ShareOfLuck(outcomes, strengths.array().exp());
  if (share != 0) strengths = Fit(outcomes, share, information);
  for (const double strength : strengths)
    elo_.push_back(kEloPerUnit * strength);

  MatrixXd covariance =
      information.llt().solve(MatrixXd::Identity(agents, agents));
  if (share != 0 || std::ranges::count(outcomes.shares_deal, true) > 0) {
    const double deals_each = std::min(
        static_cast<double>(outcomes.shares_deal.size()) / agents,
        static_cast<double>(std::ranges::count(outcomes.shares_deal, false)));
    const double belief =
        deals_each /
        (deals_each + (share != 0 ? kDoubtedDealsOfLuck : kDoubtedDeals));
    const VectorXd weights = strengths.array().exp();
    MatrixXd missed = WithinDeals(outcomes, weights, share);
    if (share != 0) missed += WithinMatches(outcomes, weights, share);
    covariance += belief * covariance * missed * covariance;
  }
  // Ratings are relative to their mean.
  const VectorXd means = covariance.rowwise().mean();
  for (int a = 0; a < agents; ++a) {
    const double shift = means.mean() - means[a];
    for (int b = 0; b < agents; ++b) {
      covariance_.push_back(covariance(b, a) - means[b] + shift);
    }
  }
}

double Ratings::Margin(int agent) const {
  return ToMargin(covariance(agent, agent));
}

double Ratings::Margin(int agent, int other) const {
  return ToMargin(covariance(agent, agent) + covariance(other, other) -
                  2 * covariance(agent, other));
}

double ExpectedMargin(int agents, int seats, double matches_each) {
  double information = 0;
  for (int left = 2; left <= seats; ++left) {
    information += matches_each * (1 - 1.0 / left) / seats;
  }
  const double others = (agents - 1.0) / agents;
  return ToMargin(others / (information / others + kPriorPrecision));
}

}  // namespace unoref
