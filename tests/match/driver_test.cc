// The clock's rules, one at a time, on a fake clock.
#include <gtest/gtest.h>

#include "replay/audit/audit.h"
#include "tests/support/rig.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;
using enum Reaction::Kind;

constexpr Timing kTiming = {.move_time = 100ms, .start_time = 30s};

// Reacts so to its `nth` decision, and otherwise answers at once.
FakeAgent Once(int nth, Reaction reaction, int capacity = 50) {
  return {capacity, [=, seen = 0]() mutable {
            return ++seen == nth ? reaction : Reaction();
          }};
}

FakeAgent Always(Reaction reaction, int capacity = 50) {
  return {capacity, [=] { return reaction; }};
}

// Agent 0 is under test, and the others answer at once.
class Trial {
 public:
  explicit Trial(FakeAgent agent, const Contest& contest = {.matches = 20},
                 const Timing& timing = kTiming, int concurrency = 20)
      : network({std::move(agent), {.capacity = 50}, {.capacity = 50}}),
        state(BeginRun(folder, SingleRounds(contest).ToHeader())),
        rig(folder, state, network, timing, {concurrency}) {}

  const Tally& Finish() {
    EXPECT_EQ(rig.PlayToEnd(), absl::OkStatus());
    EXPECT_EQ(network.breach(), "");
    EXPECT_TRUE(AuditLog(folder, 1)->complete());
    const Tally& opponent = state.tournament->tally(1);
    EXPECT_EQ(opponent.timeouts + opponent.illegal + opponent.forfeits, 0);
    return state.tournament->tally(0);
  }

  bool HasTheDigestOfBuiltinBots() const {
    FragileFolder other;
    return PlayBuiltin(other, state.plan->header).tournament->digest() ==
           state.tournament->digest();
  }

  FragileFolder folder;
  FakeNetwork network;
  RunState state;
  Rig rig;

 private:
  static Contest SingleRounds(Contest contest) {
    contest.options.scoring = Scoring::kSingleRound;
    return contest;
  }
};

TEST(Clock, AQueueOf200CostsABotNoTime) {
  Trial trial(Always({kAnswer, 50ms}, 1024), {.matches = 200}, kTiming, 200);
  const Tally& tally = trial.Finish();
  EXPECT_EQ(tally.timeouts, 0);
  EXPECT_NEAR(tally.Think(0.99).count(), 50'000, 1000);
  EXPECT_TRUE(trial.HasTheDigestOfBuiltinBots());
}

TEST(Clock, AnAnswerJustInsideTheLimitIsPlayed) {
  EXPECT_EQ(Trial(Once(100, {kAnswer, 100ms - 1us})).Finish().timeouts, 0);
}

TEST(Clock, AnAnswerJustAfterTheLimitIsOneTimeoutAndIsDropped) {
  for (const Duration think : {Duration(100ms + 1us), Duration(1900ms)}) {
    for (const int capacity : {1, 50}) {
      Trial trial(Once(100, {kAnswer, think}, capacity));
      const Tally& tally = trial.Finish();
      EXPECT_EQ(tally.timeouts, 1);
      EXPECT_EQ(tally.illegal, 0);
      EXPECT_EQ(trial.rig.driver().agents().supervisor(0)->dropped(), 1);
      EXPECT_EQ(trial.network.connections(0), 1);
    }
  }
}

TEST(Clock, RepeatedUnknownAndOthersIdsAreCountedAndChangeNothing) {
  for (const auto& [kind, dropped] :
       {std::pair(kAnswerTwice, 1), std::pair(kAnswerWithStrays, 2)}) {
    Trial trial(Once(100, {kind}));
    trial.Finish();
    EXPECT_EQ(trial.rig.driver().agents().supervisor(0)->dropped(), dropped);
    EXPECT_TRUE(trial.HasTheDigestOfBuiltinBots());
  }
}

TEST(Clock, APauseOfTheRefereeOrTheMachineCostsNobody) {
  for (const auto pause :
       {&FakeNetwork::PauseReferee, &FakeNetwork::PauseMachine}) {
    Trial trial(Always({kAnswer, 99ms}));
    trial.rig.AwaitAgents();
    for (int step = 0; step < 500; ++step) {
      trial.rig.Step();
      if (step % 7 == 0) (trial.network.*pause)(3s);
    }
    EXPECT_EQ(trial.Finish().timeouts, 0);
  }
}

TEST(Clock, StrictKeepsOneDecisionOpenSoNoTimeCanBeBorrowed) {
  int most_in_one_step = 0;
  int in_this_step = 0;
  Trial trial({50,
               [&] {
                 most_in_one_step = std::max(most_in_one_step, ++in_this_step);
                 return Reaction{kAnswer, 1ms};
               }},
              {.matches = 20},
              {.move_time = 100ms, .start_time = 30s, .strict = true});
  trial.rig.AwaitAgents();
  for (; trial.rig.Step(); in_this_step = 0) {
  }
  EXPECT_EQ(most_in_one_step, 1);
}

TEST(Clock, WithoutAMoveTimeABotMayThinkForAnHour) {
  EXPECT_EQ(Trial(Once(3, {kAnswer, 1h}), {}, {}).Finish().timeouts, 0);
}

TEST(Restarts, ACrashOrAHangCostsOneTimeoutAndTheQueueIsSentAgain) {
  for (const Reaction::Kind kind : {kCrash, kHang}) {
    Trial trial(Once(100, {kind}));
    const Tally& tally = trial.Finish();
    EXPECT_EQ(tally.timeouts, 1);
    EXPECT_EQ(tally.forfeits, 0);
    EXPECT_EQ(trial.network.connections(0), 2);
  }
}

TEST(Restarts, AGarbledMessageIsOneIllegalMove) {
  Trial trial(Once(100, {kGarble}));
  const Tally& tally = trial.Finish();
  EXPECT_EQ(tally.illegal, 1);
  EXPECT_EQ(tally.timeouts, 0);
}

TEST(Restarts, ThreeWithNoAnswerRetireTheAgent) {
  Trial trial(Always({kHang}));
  const Tally& tally = trial.Finish();
  EXPECT_EQ(trial.network.connections(0), 4);
  EXPECT_EQ(tally.timeouts, 4);
  EXPECT_EQ(tally.forfeits, 20);
  EXPECT_TRUE(tally.retired);
}

TEST(Restarts, TwentyTimeoutsInARowRetireTheAgent) {
  Trial trial(Always({kAnswer, 150ms}));
  const Tally& tally = trial.Finish();
  EXPECT_EQ(tally.timeouts, 20);
  EXPECT_TRUE(tally.retired);
}

TEST(Restarts, ThirtySecondsOutOfReachRetireTheAgentWhileOtherTablesGoOn) {
  FakeAgent agent = Once(1, {kCrash});
  agent.start = [first = true]() mutable {
    return std::exchange(first, false) ? std::optional(Duration(0))
                                       : std::nullopt;
  };
  Trial trial(agent, {.agents = 3, .matches = 12});
  trial.rig.AwaitAgents();
  while (trial.network.Now() < 29s) trial.rig.Step();
  ASSERT_EQ(trial.rig.run().Commit(), absl::OkStatus());
  EXPECT_EQ(trial.state.tournament->finished(), 6);
  EXPECT_TRUE(trial.Finish().retired);
  EXPECT_LT(trial.network.Now(), 31s);
}

TEST(Restarts, TwentySecondsOfLoadingAreNoFault) {
  Trial trial({.start = [] { return 20s; }});
  trial.Finish();
  EXPECT_TRUE(trial.HasTheDigestOfBuiltinBots());
}

TEST(Restarts, LoadingInAnEarlyDecisionCostsOneTimeout) {
  for (const int nth : {1, 2, 10}) {
    Trial trial(Once(nth, {kAnswer, 29s}));
    EXPECT_EQ(trial.Finish().timeouts, 1);
    EXPECT_EQ(trial.network.connections(0), 1);
  }
}

TEST(Restarts, ABotThatHangsIsWaitedForOnlyOnceAndOnlyAsItWarmsUp) {
  Trial always(Always({kHang}));
  always.Finish();
  EXPECT_NEAR(always.network.Now() / 1s, 30 + 3 * 2, 1);
  Trial slow(Always({kAnswer, 25s}));
  EXPECT_TRUE(slow.Finish().retired);
  EXPECT_LT(slow.network.Now(), 40s);
  Trial later(Once(11, {kHang}));
  later.Finish();
  EXPECT_LT(later.network.Now(), 3s);
}

TEST(Faults, TheLimitForfeitsOneMatchAndNotTheAgent) {
  Trial trial(Always({kAnswerNothing}), {.matches = 20, .fault_limit = 2});
  const Tally& tally = trial.Finish();
  EXPECT_EQ(tally.illegal, 40);
  EXPECT_EQ(tally.forfeits, 20);
  EXPECT_FALSE(tally.retired);
}

TEST(Concurrency, ASlowBotHasFewMatchesOpenSoItsFirstResultsComeEarly) {
  const auto asked_before_a_result = [](Duration think) {
    int asked = 0;
    Trial trial({1024,
                 [&] {
                   ++asked;
                   return Reaction{kAnswer, think};
                 }},
                {.matches = 3000}, kTiming, /*concurrency=*/0);
    trial.rig.AwaitAgents();
    while (trial.state.tournament->frontier() == 0) {
      trial.rig.Step();
      EXPECT_EQ(trial.rig.run().Commit(), absl::OkStatus());
    }
    return asked;
  };
  EXPECT_LT(10 * asked_before_a_result(10ms), asked_before_a_result(10us));
}

TEST(MatchTime, ASeatThatUsesItUpIsNotAskedAgainAndForfeits) {
  int asked = 0;
  FragileFolder folder;
  RunState state = BeginRun(folder, Contest{.matches = 2}.ToHeader());
  FakeNetwork network({{1,
                        [&] {
                          ++asked;
                          return Reaction{kAnswer, 90ms};
                        }},
                       {1, [] { return Reaction{kAnswer, 10us}; }}});
  ASSERT_EQ(Rig(folder, state, network, {100ms, 1s, true, 1s}, {2}).PlayToEnd(),
            absl::OkStatus());
  // The twelfth answer of each match crosses the limit, and is the first
  // timeout.
  EXPECT_EQ(asked, 2 * 12);
  const Tally& slow = state.tournament->tally(0);
  EXPECT_EQ(slow.timeouts, 2 * 10);
  EXPECT_EQ(slow.forfeits, 2);
  EXPECT_FALSE(slow.retired);
  EXPECT_EQ(state.tournament->tally(1).timeouts, 0);
  EXPECT_TRUE(AuditLog(folder, 1)->complete());
}

TEST(Storing, ACrashLosesAtMostASecondOfAMatch) {
  int asked = 0;
  Trial trial({1,
               [&] {
                 ++asked;
                 return Reaction{kAnswer, 90ms};
               }},
              {.options = {.hand_size = 10}, .matches = 20});
  trial.rig.AwaitAgents();
  while (asked < 60) {
    trial.rig.Step();
    ASSERT_EQ(trial.rig.run().Commit(), absl::OkStatus());
  }
  absl::StatusOr<RunState> state =
      Recover(trial.folder, *AuditLog(trial.folder, 1));
  ASSERT_EQ(state.status(), absl::OkStatus());
  size_t kept = 0;
  for (const auto& table : state->unfinished) {
    const Seat seat = table->fixture().agents[0] == 0 ? 0 : 1;
    kept += table->TakeResult().seats[seat].think_micros.size();
  }
  EXPECT_GE(kept, 60 - 12);
}

}  // namespace
}  // namespace unoref
