// Large fields, on a fake clock.
#include <gtest/gtest.h>

#include "replay/results/results.h"
#include "replay/results/summary_text.h"
#include "tests/support/rig.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

constexpr Options kShortRounds = {.scoring = Scoring::kSingleRound,
                                  .max_turns = 6};

// Each agent takes 10 MiB, a quarter of a second to start, and 20 us a
// decision.
class Field {
 public:
  Field(const Contest& contest, const Arrangement& arrangement)
      : network(std::vector(
            contest.agents,
            FakeAgent{.capacity = 1024,
                      .react = [] { return Reaction{Reaction::kAnswer, 20us}; },
                      .start = [] { return Duration(250ms); }})),
        state(BeginRun(folder, contest.ToHeader())),
        rig(folder, state, network, {.move_time = 100ms, .start_time = 30s},
            arrangement) {}

  // Returns how often agents were started.
  int Play() {
    EXPECT_EQ(rig.PlayToEnd(), absl::OkStatus());
    EXPECT_EQ(network.breach(), "");
    FragileFolder other;
    EXPECT_EQ(PlayBuiltin(other, state.plan->header).tournament->digest(),
              state.tournament->digest());
    int starts = 0;
    for (int agent = 0; agent < state.plan->agents(); ++agent)
      starts += network.connections(agent);
    return starts;
  }

  FragileFolder folder;
  FakeNetwork network;
  RunState state;
  Rig rig;
};

TEST(Lineup, AFieldThatFitsIsStartedOnceAndNeverStopped) {
  Field field({kShortRounds, 20, 2, 2, 10, stored::Schedule::FORMAT_SWISS},
              {.budget = {{.mebibytes = 200}}});
  field.rig.AwaitAgents();
  EXPECT_EQ(field.network.most_running(), 20);
  EXPECT_EQ(field.Play(), 20);
  EXPECT_EQ(field.network.dismissed(), 0);
}

TEST(Lineup, InARoundRobinEachStartServesAWholeBlock) {
  for (const Lineup::Budget budget : {Lineup::Budget{.agents = 16, .cores = 2},
                                      {.mebibytes = 160, .cores = 2}}) {
    Field field({kShortRounds, 48, 2, 94}, {.budget = budget});
    // Six rows of eight agents, with 48, 40... 8 agents to meet. In the order
    // of the schedule it would be a start for each of the 1,128 pairs.
    EXPECT_LE(field.Play(), 168 + 8);
    EXPECT_EQ(field.network.most_running(), 16);
  }
}

TEST(Lineup, ASwissRunsFewAgentsWhateverTheBudget) {
  Field field({kShortRounds, 200, 2, 2, 10, stored::Schedule::FORMAT_SWISS},
              {.budget = {{.mebibytes = 1900, .cores = 2}}});
  EXPECT_LE(field.Play(), 3 * 200 + 4);
  EXPECT_LE(field.network.most_running(), 32);
}

TEST(Lineup, AnAgentThatStaysUpIsStartedOnce) {
  Field field({kShortRounds, 12, 3, 30},
              {.budget = {{.agents = 4}}, .stay_up = {7}});
  EXPECT_GT(field.Play(), 12);
  EXPECT_EQ(field.network.connections(7), 1);
  EXPECT_EQ(field.network.most_running(), 4);
}

TEST(Lineup, ATableThatIsLargerThanTheMemoryPlaysAloneAndSaysSo) {
  Field field({kShortRounds, 5, 2, 8}, {.budget = {{.mebibytes = 15}}});
  field.Play();
  const std::vector<AgentNotice> notices = field.rig.run().TakeNotices();
  ASSERT_EQ(notices.size(), 1);
  EXPECT_EQ(notices[0].text,
            "is at a table that needs 20 MiB, which is more than --memory; it "
            "plays all the same");
}

TEST(Lineup, ALargeBotIsNotStoppedIfNoOtherWantsItsRoom) {
  FragileFolder folder;
  RunState state = BeginRun(
      folder, Contest{kShortRounds, 4, 2, 2, 10, stored::Schedule::FORMAT_SWISS}
                  .ToHeader());
  FakeNetwork network({{.mebibytes = 500}, {}, {}, {}});
  Rig rig(folder, state, network, {}, {.budget = {{.mebibytes = 100}}},
          {nullptr, RandomAction, RandomAction, RandomAction});
  ASSERT_EQ(rig.PlayToEnd(), absl::OkStatus());
  EXPECT_EQ(network.connections(0), 1);
}

TEST(Lineup, UnfinishedStandingsSayHowManyPairsHaveMet) {
  Field field({kShortRounds, 12, 2, 22}, {.budget = {{.agents = 4}}});
  Tournament& tournament = *field.state.tournament;
  while (tournament.finished() < 20) {
    field.rig.Step();
    ASSERT_EQ(field.rig.run().Commit(), absl::OkStatus());
  }
  tournament.CountStragglers();
  const Report report = MakeReport(field.state, Standings(tournament));
  int unmet = 0;
  for (const auto& row : report.rows())
    unmet += static_cast<int>(std::ranges::count(row.met(), 0)) - 1;
  EXPECT_GT(unmet, 0);
  EXPECT_EQ(report.summary().unmet_pairs(), unmet / 2);
  EXPECT_NE(SummaryText(report).find(absl::StrCat(
                unmet / 2, " of the 66 pairs of agents have not met yet")),
            std::string::npos);
}

TEST(Turns, BatchesGrowWhileOtherAgentsHaveTheCores) {
  const auto messages = [](int cores) {
    Field field({kShortRounds, 30, 2, 300}, {.budget = {{.cores = cores}}});
    field.Play();
    return field.network.messages();
  };
  EXPECT_LT(2 * messages(2), messages(64));
}

}  // namespace
}  // namespace unoref
