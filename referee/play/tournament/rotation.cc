#include "referee/play/tournament/rotation.h"

#include <numeric>

namespace unoref {
namespace {

// Later cycles repeat the patterns.
constexpr int64_t kMaxPatterns = 1024;

// How often each difference of two agents' numbers has occurred.
class Differences {
 public:
  explicit Differences(int agents) : counts_(agents) {}

  int& operator()(int from, int to) {
    return counts_[to >= from ? to - from : to - from + counts_.size()];
  }

 private:
  std::vector<int> counts_;
};

// Removes and returns the first of the cheapest.
template <typename Cost>
int16_t TakeCheapest(std::vector<int16_t>& choices, Cost cost) {
  auto cheapest = choices.begin();
  int least = cost(*cheapest);
  for (auto choice = cheapest + 1; choice != choices.end(); ++choice) {
    const int price = cost(*choice);
    if (price < least) cheapest = choice;
    least = std::min(least, price);
  }
  const int16_t taken = *cheapest;
  choices.erase(cheapest);
  return taken;
}

// Chooses who joins agent 0.
std::vector<int16_t> ChooseCompany(int agents, int seats, Differences& met) {
  std::vector<int16_t> others(agents - 1);
  std::iota(others.begin(), others.end(), 1);
  std::vector<int16_t> table = {0};
  const auto meet = [&](int agent, int change) {
    // What this adds to the sum of the squared counts, which is least when they
    // are even.
    int cost = 0;
    for (const int seated : table) {
      cost += 2 * met(seated, agent) + change;
      met(seated, agent) += change;
      cost += 2 * met(agent, seated) + change;
      met(agent, seated) += change;
    }
    return cost;
  };
  while (std::ssize(table) < seats) {
    const int16_t next = TakeCheapest(others, [&](int agent) {
      const int cost = meet(agent, 1);
      meet(agent, -1);
      return cost;
    });
    meet(next, 1);
    table.push_back(next);
  }
  table.erase(table.begin());
  return table;
}

// Seats them after agent 0. Whom a bot follows matters in UNO.
Seating Arrange(std::vector<int16_t> company, Differences& followed) {
  Seating pattern = {0};
  while (!company.empty()) {
    const int last = pattern.back();
    pattern.push_back(TakeCheapest(
        company, [&](int agent) { return followed(last, agent); }));
    ++followed(last, pattern.back());
  }
  ++followed(pattern.back(), 0);
  return pattern;
}

}  // namespace

Rotation::Rotation(int agents, int seats, int64_t cycles)
    : agents_(agents), cycles_(cycles) {
  Differences met(agents);
  Differences followed(agents);
  while (std::ssize(patterns_) < std::min(cycles, kMaxPatterns)) {
    patterns_.push_back(Arrange(ChooseCompany(agents, seats, met), followed));
  }
}

Seating Rotation::At(int table) const {
  Seating seating = patterns_[table / agents_ % patterns_.size()];
  for (int16_t& agent : seating) {
    agent = static_cast<int16_t>((agent + table) % agents_);
  }
  return seating;
}

}  // namespace unoref
