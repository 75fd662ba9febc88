#include <gmock/gmock.h>

#include <deque>
#include <thread>

#include "referee/game/chance/rng.h"
#include "referee/service/shares/core_pool.h"
#include "tests/service/simulated_job.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;
using enum CoreShares::Kind;

constexpr Duration kStep = 5ms;

struct Machine {
  explicit Machine(int cores) : cores(cores), shares(cores) {}

  SimulatedJob& Add(const std::string& owner, CoreShares::Kind kind,
                    Duration decision, int wanted, int each = 1) {
    return jobs
        .emplace_back(
            Entry{{shares.Join(owner, kind, each), decision}, wanted, each})
        .job;
  }

  void Run(Duration time) {
    for (const Duration end = now + time; now < end; now += kStep) {
      Duration busy{0};
      for (auto& [job, wanted, each] : jobs) {
        const Duration before = job.used;
        job.Step(shares, wanted, now, kStep);
        busy += (job.used - before) * each;
      }
      ASSERT_LE(busy, cores * kStep);
    }
  }

  double ShareOf(Duration used) const { return 1.0 * used / (now * cores); }

  struct Entry {
    SimulatedJob job;
    int wanted;
    int each;
  };
  int cores;
  CoreShares shares;
  std::deque<Entry> jobs;
  Duration now{0};
};

TEST(CoreShares, UsersGetEqualTimeHoweverSlowTheirBotsOrManyTheirTournaments) {
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    Rng rng(seed);
    Machine machine(1 + rng.Below(6));
    std::vector<std::vector<SimulatedJob*>> users(2 + rng.Below(3));
    for (size_t user = 0; user < users.size(); ++user) {
      for (int count = 1 + rng.Below(3); count > 0; --count) {
        users[user].push_back(&machine.Add(std::to_string(user), kMatches,
                                           kStep * (1 << rng.Below(10)),
                                           machine.cores));
      }
    }
    const SimulatedJob& ladder = machine.Add("", kLadder, 100ms, 2);
    machine.Run(200s);
    for (const auto& jobs : users) {
      Duration used{0};
      for (const SimulatedJob* job : jobs) used += job->used;
      EXPECT_NEAR(machine.ShareOf(used) * users.size(), 1, 0.15)
          << "seed " << seed;
      for (const SimulatedJob* job : jobs)
        EXPECT_GT(job->used, used / jobs.size() / 3) << "seed " << seed;
    }
    EXPECT_GT(ladder.used, 0s) << "seed " << seed;
    EXPECT_LT(machine.ShareOf(ladder.used), 0.05) << "seed " << seed;
  }
}

TEST(CoreShares, ASmallRunDoesNotWaitForSlowBotsAndTheLadderGivesWayFirst) {
  Machine machine(2);
  const SimulatedJob& slow = machine.Add("ada", kMatches, 4s, 1);
  const SimulatedJob& ladder = machine.Add("", kLadder, 4s, 1);
  machine.Run(9s);
  const SimulatedJob& small = machine.Add("ben", kMatches, kStep, 1);
  machine.Run(500ms);
  EXPECT_GE(small.used, 480ms);
  EXPECT_EQ(slow.paused, 0s);
  machine.jobs.back().wanted = 0;
  const Duration before = ladder.used;
  machine.Run(1s);
  EXPECT_GE(ladder.used - before, 980ms);
}

TEST(CoreShares, NoStreamOfNewcomersStopsATournament) {
  for (const auto kind : {kMatches, kSubmission}) {
    Machine machine(2);
    const SimulatedJob& playing = machine.Add("ada", kMatches, 4s, 2);
    for (int user = 0; user < 100; ++user) {
      machine.Add(std::to_string(user), kind, kStep, 2);
      machine.Run(1s);
      machine.jobs.back().wanted = 0;
    }
    // Each newcomer's matches have as much right as its own. Submissions have
    // half the cores.
    EXPECT_GT(machine.ShareOf(playing.used), kind == kMatches ? 0.1 : 0.45);
    if (kind == kSubmission) {
      EXPECT_EQ(playing.paused, 0s);
    }
  }
}

TEST(CoreShares, ABotOfSeveralCoresHoldsThemAll) {
  Machine machine(5);
  const SimulatedJob& wide = machine.Add("ada", kMatches, 1s, 4, /*each=*/2);
  machine.Run(10s);
  EXPECT_EQ(wide.used, 20s);
  const SimulatedJob& narrow = machine.Add("ben", kMatches, 1s, 5);
  machine.Run(100s);
  EXPECT_NEAR(2.0 * (wide.used - 20s) / narrow.used, 1, 0.25);
}

TEST(CorePool, ThreadsNeverHoldMoreCoresThanThereAreAndEachGetsItsTurn) {
  CorePool pool(2);
  std::atomic<int> busy = 0;
  std::vector<std::jthread> threads;
  while (threads.size() < 6) {
    threads.emplace_back([&, owner = std::to_string(threads.size())] {
      CorePool::Claim claim(pool, owner, kMatches);
      for (int turn = 0; turn < 200; ++turn, claim.Renew(0, 0)) {
        while (claim.Renew(1, 0).cores == 0) {
        }
        EXPECT_LE(++busy, 2);
        std::this_thread::yield();
        --busy;
      }
    });
  }
}

}  // namespace
}  // namespace unoref
