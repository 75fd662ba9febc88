#include <gtest/gtest.h>

#include <bit>
#include <numeric>

#include "referee/play/tournament/matching.h"
#include "tests/support/played.h"

namespace unoref {
namespace {

stored::Header SwissOf(int agents, int seats, int stages, int revision = 1) {
  stored::Header header = Contest{.agents = agents,
                                  .seats = seats,
                                  .matches = 1,
                                  .format = stored::Schedule::FORMAT_SWISS}
                              .ToHeader();
  header.mutable_schedule()->set_stages(stages);
  header.mutable_schedule()->set_revision(revision);
  return header;
}

Played::Merit ByChance(int seed) {
  return [rng = Rng(seed)](int, int) mutable { return rng.Below(1000); };
}

// Who has met whom, as a Swiss's stages go by.
class Acquaintance {
 public:
  explicit Acquaintance(int agents)
      : met_(agents, std::vector<int>(agents)), byes_(agents) {}

  // Returns how many of its pairs had met before.
  int Add(const Stage& stage) {
    int rematches = 0;
    for (const Stage::Table& table : stage.tables) {
      for (const int a : table.agents) {
        for (const int b : table.agents) {
          if (a < b && met_[a][b]++ > 0) ++rematches;
        }
      }
    }
    for (const int agent : stage.byes) ++byes_[agent];
    return rematches;
  }

  bool ByesAreEven() const {
    return std::ranges::max(byes_) - std::ranges::min(byes_) <= 1;
  }

  // Tries every way to seat the agents in `left`, with byes that stay even.
  bool CanAvoidRematches(int seats, uint32_t left) const {
    std::vector<int> sorted = byes_;
    std::ranges::sort(sorted);
    const int byes = std::popcount(left) % seats;
    if (byes == 0) return Fill(seats, left, {});
    for (uint32_t out = left; out > 0; out = (out - 1) & left) {
      int had = 0;
      for (size_t a = 0; a < byes_.size(); ++a)
        had += (out >> a & 1) != 0 ? byes_[a] : 0;
      if (std::popcount(out) == byes &&
          had == std::reduce(sorted.begin(), sorted.begin() + byes) &&
          Fill(seats, left & ~out, {})) {
        return true;
      }
    }
    return false;
  }

 private:
  bool Fill(int seats, uint32_t left, Seating table) const {
    if (table.size() == seats) table.clear();
    if (left == 0) return true;
    const int first = table.empty() ? std::countr_zero(left) : table.back() + 1;
    const int last = table.empty() ? first : static_cast<int>(byes_.size()) - 1;
    for (int next = first; next <= last; ++next) {
      const auto has_met = [&](int seated) { return met_[seated][next] > 0; };
      if ((left >> next & 1) == 0 || std::ranges::any_of(table, has_met))
        continue;
      Seating larger = table;
      larger.push_back(static_cast<int16_t>(next));
      if (Fill(seats, left & ~(1U << next), larger)) return true;
    }
    return false;
  }

  std::vector<std::vector<int>> met_;  // The lower number first.
  std::vector<int> byes_;
};

int CountRematches(const Played& played) {
  Acquaintance acquaintance(played.plan->agents());
  int rematches = 0;
  for (const Stage& stage : played.tournament.format().stages()) {
    rematches += acquaintance.Add(stage);
  }
  return rematches;
}

TEST(Swiss, ItPairsLikeWithLikeAndAvoidsRematchesAndSecondByes) {
  const Played even(
      Contest{.agents = 8, .format = stored::Schedule::FORMAT_SWISS});
  EXPECT_EQ(even.Meetings().size(), 12);
  // The two that won both earlier stages meet in the third.
  EXPECT_TRUE(even.fixtures[16].agents == Seating({0, 4}));
  const Played odd(
      Contest{.agents = 9, .format = stored::Schedule::FORMAT_SWISS});
  for (int agent = 0; agent < 9; ++agent) {
    EXPECT_GE(odd.tournament.tally(agent).matches, 4);
  }
}

TEST(Swiss, NoStageHasARematchThatAnySeatingWouldAvoid) {
  for (const int seats : {2, 3, 4}) {
    for (int agents = seats; agents <= 5 * seats + 2 && agents <= 18;
         ++agents) {
      for (int seed = 0; seed < 4; ++seed) {
        const Played played(SwissOf(agents, seats, agents / (seats - 1) + 1),
                            ByChance(seed));
        Acquaintance acquaintance(agents);
        for (const Stage& stage : played.tournament.format().stages()) {
          const bool avoidable =
              acquaintance.CanAvoidRematches(seats, (1U << agents) - 1);
          ASSERT_EQ(acquaintance.Add(stage) == 0, avoidable)
              << agents << " agents, " << seats << " seats, seed " << seed;
          ASSERT_TRUE(acquaintance.ByesAreEven());
        }
      }
    }
  }
}

TEST(Swiss, LargeFieldsHaveNoRematchWhereFillingFromTheTopHadSome) {
  for (const auto& [agents, seats, stages] : {std::array{120, 2, 60},
                                              {121, 3, 20},
                                              {120, 4, 12},
                                              {120, 6, 7},
                                              {1000, 10, 10}}) {
    EXPECT_GT(
        CountRematches(Played(SwissOf(agents, seats, stages, 0), ByChance(1))),
        0);
    EXPECT_EQ(
        CountRematches(Played(SwissOf(agents, seats, stages), ByChance(1))), 0)
        << seats;
  }
}

TEST(Swiss, ARunOfVersion01WithNoRematchIsPairedAsItWas) {
  int compared = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const int agents = 6 + seed % 25;
    const int seats = 2 + seed % 2;
    const Played old(SwissOf(agents, seats, 3, 0), ByChance(seed));
    if (CountRematches(old) > 0) continue;
    ++compared;
    EXPECT_TRUE(Played(SwissOf(agents, seats, 3), ByChance(seed)).fixtures ==
                old.fixtures);
  }
  EXPECT_GT(compared, 30);
}

TEST(Matching, ItIsAsLargeAsAnyOnSparseGraphsWithOddCycles) {
  Rng rng(1);
  for (int graph = 0; graph < 500; ++graph) {
    const int size = 2 + rng.Below(11);
    std::vector<uint32_t> neighbours(size);
    for (int edge = rng.Below(2 * size); edge > 0; --edge) {
      const int a = rng.Below(size);
      const int b = (a + 1 + rng.Below(size - 1)) % size;
      neighbours[a] |= 1U << b;
      neighbours[b] |= 1U << a;
    }
    const auto joined = [&](int a, int b) {
      return (neighbours[a] >> b & 1) != 0;
    };
    std::vector<int> most(1U << size);  // Matched vertices, by set.
    for (uint32_t set = 1; set < most.size(); ++set) {
      const uint32_t rest = set & (set - 1);
      most[set] = most[rest];
      for (int b = 0; b < size; ++b) {
        if ((rest >> b & 1) == 0 || !joined(std::countr_zero(set), b)) continue;
        most[set] = std::max(most[set], 2 + most[rest & ~(1U << b)]);
      }
    }
    std::vector<int> mates(size, kUnmatched);
    MaximiseMatching(joined, mates);
    ASSERT_EQ(size - std::ranges::count(mates, kUnmatched), most.back());
    for (int a = 0; a < size; ++a) {
      ASSERT_TRUE(mates[a] == kUnmatched ||
                  (joined(a, mates[a]) && mates[mates[a]] == a));
    }
  }
}

}  // namespace
}  // namespace unoref
