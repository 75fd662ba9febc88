// Two servers and two workers on a real database and a clock that the test
// moves. One seed picks the tournaments, and every crash, silence and lost
// answer.

#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <deque>
#include <list>
#include <set>

#include "referee/game/chance/rng.h"
#include "tests/service/simulated_job.h"
#include "tests/service/test_server.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

constexpr Duration kTick = 50ms;
constexpr Duration kContactInterval = 2s;

// Fails some transactions, half of them after they have committed.
class FlakyDatabase final : public Database {
 public:
  FlakyDatabase(Database& real, Rng& rng) : real_(real), rng_(rng) {}

  absl::Status Transact(
      absl::FunctionRef<absl::Status(Transaction&)> work) override {
    const int fate = rng_.Below(200);
    if (fate != 0) RETURN_IF_ERROR(real_.Transact(work));
    return fate < 2 ? absl::UnavailableError("the connection broke")
                    : absl::OkStatus();
  }

 private:
  Database& real_;
  Rng& rng_;
};

struct Entered {
  HostedContest contest;
  std::string owner;
  int deal_size;
  Duration decision;
  int decisions_a_deal;
};

struct Holding {
  const Entered& entered;
  std::string lease;
  SimulatedJob job;
  std::deque<int> upcoming = {};  // The first match of each deal.
  std::deque<int> finished = {};
  int decisions = 0;
};

struct SimulatedWorker {
  CoreShares shares{2};
  std::list<Holding> held;
  Duration silent_until{0};
};

class Simulation {
 public:
  explicit Simulation(uint64_t seed) : rng_(seed) {
    for (auto& server : servers_) server.emplace(flaky_);
    // A slow bot, a user with three tournaments, one with stages, and the
    // ladder.
    Enter("ada", 4s, 2, {.matches = 40});
    for (int i = 0; i < 3; ++i)
      Enter("ben", kTick, 20, {.agents = 3, .matches = 70});
    Enter("cy", 4 * kTick, 5,
          {.agents = 8,
           .matches = 40,
           .format = rng_.Below(2) == 0 ? stored::Schedule::FORMAT_SWISS
                                        : stored::Schedule::FORMAT_KNOCKOUT});
    Enter("", kTick, 10, {.matches = 100});
  }

  void Run() {
    for (Duration now{0}; !db_.Sql("SELECT id FROM tasks").empty();) {
      ASSERT_LT(now, 1h) << "some tournament is stuck";
      if (rng_.Below(30) == 0) servers_[rng_.Below(2)].emplace(flaky_);
      for (auto& server : servers_) Passing(server->Tick());
      for (auto& worker : workers_) {
        if (rng_.Below(80) == 0) worker.emplace();
        // It plays on, and its reports come late.
        if (rng_.Below(80) == 0)
          worker->silent_until = now + 1s * (5 + rng_.Below(20));
        if (now >= worker->silent_until) Contact(*worker, now);
      }
      for (const Duration end = now + kContactInterval; now < end;
           now += kTick) {
        for (auto& worker : workers_) Play(*worker, now);
      }
      db_.Advance(kContactInterval);
    }
  }

  void Check() {
    for (const Entered& each : entered_) {
      const HostedContest& contest = each.contest;
      EXPECT_EQ(
          Must(db_->Fetch(storage::ReadReport, contest.id))->summary().digest(),
          contest.digest);
      EXPECT_EQ(db_.Sql("SELECT sum(last_match - first_match + 1) FROM chunks "
                        "WHERE tournament = " +
                        contest.id),
                std::to_string(contest.frames.size()));
    }
    EXPECT_EQ(db_.Sql("SELECT count(*) FROM jobs UNION SELECT count(*) FROM "
                      "leases UNION SELECT count(*) FROM arrivals"),
              "0");
    const Duration all =
        contended_["ada"] + contended_["ben"] + contended_["cy"];
    ASSERT_GT(all, 100s);
    for (const char* user : {"ada", "ben", "cy"})
      EXPECT_NEAR(3.0 * contended_[user] / all, 1, 0.25) << user;
    EXPECT_GT(contended_[""], 0s);
    EXPECT_LT(contended_[""], all / 10);
  }

 private:
  void Enter(const std::string& owner, Duration decision, int decisions,
             Contest contest) {
    contest.options.scoring = Scoring::kSingleRound;
    contest.seed = std::to_string(rng_.Next());
    contest.paired = rng_.Below(2) == 0;
    const int deal = contest.paired ? 2 : 1;
    entered_.push_back({HostedContest(*db_, contest, owner), owner, deal,
                        decision, decisions * deal});
  }

  TestServer& AnyServer() { return *servers_[rng_.Below(2)]; }

  static bool Passing(const absl::Status& status) {
    EXPECT_TRUE(status.ok() || absl::IsUnavailable(status) ||
                absl::IsAborted(status))
        << status;
    return status.ok();
  }

  static void Take(const work::Lease& lease, Holding& holding) {
    for (int i = 0; i < lease.fixtures_size(); i += holding.entered.deal_size)
      holding.upcoming.push_back(lease.fixtures(i).match());
  }

  void Contact(SimulatedWorker& worker, Duration now) {
    auto request = RequestWithRoom();
    for (const Holding& holding : worker.held)
      request.mutable_capacity()->add_held()->set_lease(holding.lease);
    worker.held.remove_if([&](Holding& holding) {
      const bool over = !Report(worker, holding, request, now);
      if (over) worker.shares.Leave(holding.job.number, now);
      return over;
    });
    while (true) {
      const auto response = AnyServer().Lease(request);
      if (!Passing(response.status()) || !response->has_lease()) return;
      const work::Lease& lease = response->lease();
      const Entered& entered = entered_[std::stoi(lease.tournament()) - 1];
      EXPECT_EQ(lease.owner(), entered.owner);
      const int job = worker.shares.Join(
          lease.owner(), lease.owner().empty() ? CoreShares::Kind::kLadder
                                               : CoreShares::Kind::kMatches);
      Take(lease, worker.held.emplace_back(
                      Holding{entered, lease.id(), {job, entered.decision}}));
      request.mutable_capacity()->add_held()->set_lease(lease.id());
    }
  }

  // Returns whether the lease goes on.
  bool Report(SimulatedWorker& worker, Holding& holding,
              work::LeaseMatchesRequest request, Duration now) {
    if (holding.upcoming.size() < 5) {
      request.set_extend(holding.lease);
      const auto more = AnyServer().Lease(request);
      if (Passing(more.status())) Take(more->lease(), holding);
    }
    do {
      const int first = holding.finished.empty() ? 0 : holding.finished.back();
      auto report = holding.entered.contest.ReportOf(
          holding.lease, first,
          first == 0 ? -1 : first + holding.entered.deal_size - 1);
      report.set_used_micros(worker.shares.TakeUsed(holding.job.number, now) /
                             1us);
      report.set_release(holding.upcoming.empty() &&
                         holding.finished.size() <= 1);
      const absl::Status status = AnyServer().collector.Accept(report, nullptr);
      if (!Passing(status)) return !absl::IsAborted(status);
      if (report.release()) return false;
      if (first != 0) holding.finished.pop_back();
    } while (!holding.finished.empty());
    return true;
  }

  void Play(SimulatedWorker& worker, Duration now) {
    std::set<std::string> wanting;
    for (const Holding& holding : worker.held) {
      if (holding.upcoming.size() >= 2) wanting.insert(holding.entered.owner);
    }
    for (Holding& holding : worker.held) {
      const Duration before = holding.job.used;
      holding.decisions += holding.job.Step(
          worker.shares, std::min<int>(holding.upcoming.size(), 2), now, kTick);
      if (wanting.size() == 4)
        contended_[holding.entered.owner] += holding.job.used - before;
      if (holding.decisions < holding.entered.decisions_a_deal ||
          holding.upcoming.empty())
        continue;
      holding.decisions -= holding.entered.decisions_a_deal;
      holding.finished.push_back(holding.upcoming.front());
      holding.upcoming.pop_front();
    }
  }

  Rng rng_;
  TestDatabase db_;
  FlakyDatabase flaky_{*db_, rng_};
  std::deque<Entered> entered_;
  std::array<std::optional<TestServer>, 2> servers_;
  std::array<std::optional<SimulatedWorker>, 2> workers_ = {SimulatedWorker(),
                                                            SimulatedWorker()};
  // By owner, the time on a worker while everybody had work there.
  std::map<std::string, Duration> contended_;
};

int SeedCount() {
  const char* given = std::getenv("UNOREF_SEEDS");
  return given == nullptr ? 2 : std::stoi(given);
}

class ServerSimulator : public testing::TestWithParam<int> {};

TEST_P(ServerSimulator, EachMatchIsStoredOnceAndEachUserGetsTheirShare) {
  Simulation simulation(GetParam());
  ASSERT_NO_FATAL_FAILURE(simulation.Run());
  simulation.Check();
}

INSTANTIATE_TEST_SUITE_P(Seed, ServerSimulator, testing::Range(0, SeedCount()));

}  // namespace
}  // namespace unoref
