#include <gmock/gmock.h>

#include <thread>

#include "referee/service/jobs/ladder_results.h"
#include "storage/agents.h"
#include "storage/submissions.h"
#include "tests/service/test_server.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Jobs : public testing::Test {
 protected:
  work::Lease Lease(
      const work::LeaseMatchesRequest& request = RequestWithRoom()) {
    Must(server.Tick());
    return Must(server.Lease(request)).lease();
  }

  absl::Status Send(const work::ReportMatchesRequest& report) {
    return server.collector.Accept(report, nullptr);
  }

  void Fail(const work::Lease& lease, std::initializer_list<int> agents = {}) {
    work::ReportMatchesRequest report;
    report.set_lease(lease.id());
    report.mutable_failure()->set_cause("no compiler");
    report.mutable_failure()->mutable_agents()->Add(agents.begin(),
                                                    agents.end());
    Must(Send(report));
  }

  void Judge(const work::Lease& lease, int mebibytes = 40,
             const std::string& lacked = "") {
    work::ReportMatchesRequest report;
    report.set_lease(lease.id());
    report.mutable_verdict()->set_peak_mebibytes(mebibytes);
    report.mutable_verdict()->set_runtime(lacked);
    report.mutable_verdict()->set_lacks_runtime(!lacked.empty());
    Must(Send(report));
  }

  std::string Submit(const std::string& owner, const std::string& name) {
    return Must(db->Fetch(storage::AddSubmission,
                          storage::NewSubmission{owner, name, RandomId(),
                                                 "hash", "upload"}))
        .id();
  }

  api::GetSubmissionResponse Submission(const std::string& id) {
    return Must(db->Fetch(storage::FindSubmission, id));
  }

  // Between submitted agents, each of which takes 58 MiB with the margin.
  std::string AddField(int agents, const std::string& owner) {
    stored::Header header = Contest{.agents = agents, .matches = 20}.ToHeader();
    for (stored::Agent& agent : *header.mutable_agents()) {
      const std::string id = Submit("ada", agent.name());
      Judge(Lease());
      agent.set_spec(Submission(id).submission().agent());
      agent.set_version(1);
      agent.set_content_hash("hash");
    }
    return AddTournament(*db, header, owner);
  }

  TestDatabase db;
  TestServer server{*db};
};

TEST_F(Jobs, AReportUnderALapsedLeaseStoresNothing) {
  const HostedContest contest(*db, {.matches = 8}, "ada");
  const work::Lease first = Lease();
  Must(Send(contest.ReportOf(first.id(), 3, 4)));
  db.Advance(9s);
  EXPECT_EQ(Lease().id(), "");
  db.Advance(2s);
  Must(server.Tick());
  db.Advance(1s);
  const work::Lease second = Lease();
  ASSERT_EQ(second.fixtures_size(), 2);
  EXPECT_TRUE(absl::IsAborted(Send(contest.ReportOf(first.id(), 1, 2))));
  EXPECT_EQ(db.Sql("SELECT finished FROM tournaments"), "2");
  EXPECT_TRUE(
      absl::IsInvalidArgument(Send(contest.ReportOf(second.id(), 5, 6))));
  EXPECT_TRUE(
      absl::IsInvalidArgument(Send(contest.ReportOf(second.id(), 2, 3))));
  EXPECT_EQ(Send(contest.ReportOf(second.id(), 1, 2)), absl::OkStatus());
}

TEST_F(Jobs, WorkersOnTwoServersAtOnceStoreEachMatchOnce) {
  const HostedContest contest(*db,
                              {.options = {.scoring = Scoring::kSingleRound},
                               .agents = 8,
                               .matches = 40,
                               .format = stored::Schedule::FORMAT_SWISS},
                              "ada");
  TestServer other(*db);
  std::atomic<bool> over = false;
  std::vector<std::jthread> threads;
  for (TestServer* each : {&server, &other}) {
    threads.emplace_back([&, each] {
      while (!over) EXPECT_EQ(each->Tick(), absl::OkStatus());
    });
    for (int i = 0; i < 2; ++i) {
      threads.emplace_back([&, each] {
        while (!over) {
          const work::Lease lease =
              Must(each->dispatcher.Lease(RequestWithRoom(), false, 1ms))
                  .lease();
          if (lease.fixtures().empty()) continue;
          auto report = contest.ReportOf(lease.id(), lease.fixtures(0).match(),
                                         lease.fixtures().rbegin()->match());
          report.set_release(true);
          EXPECT_EQ(each->collector.Accept(report, nullptr), absl::OkStatus());
        }
      });
    }
  }
  while (db.Sql("SELECT state FROM tournaments") == "1")
    server.board.task_ended.Await(server.board.task_ended.count(), 50ms);
  over = true;
  threads.clear();
  EXPECT_EQ(
      Must(db->Fetch(storage::ReadReport, contest.id))->summary().digest(),
      contest.digest);
  EXPECT_EQ(db.Sql("SELECT sum(last_match - first_match + 1) FROM chunks"),
            "480");
}

TEST_F(Jobs, AnAgentThatNoWorkerCanBuildIsRetiredAndSetAside) {
  AddField(3, "ben");
  for (int attempt = 0; attempt < 3; ++attempt) {
    db.Advance(2s);
    const work::Lease lease = Lease();
    EXPECT_THAT(lease.retired(), testing::IsEmpty());
    Fail(lease, {1});
  }
  EXPECT_THAT(Lease().retired(), ElementsAre(1));
  EXPECT_THAT(
      Must(db->Fetch(storage::FindVersion, "bot1", 1)).about.set_aside(),
      HasSubstr("could build"));
  db.Advance(61min);
  EXPECT_EQ(Must(db->Fetch(storage::FindVersion, "bot1", 1)).about.set_aside(),
            "");
}

TEST_F(Jobs, OneBadWorkerRetiresNobodyWhileAnotherPlays) {
  AddField(3, "ben");
  work::ReportMatchesRequest playing;
  playing.set_lease(Lease().id());
  playing.set_playing(true);
  Must(Send(playing));
  for (int attempt = 0; attempt < 5; ++attempt) Fail(Lease(), {1});
  EXPECT_THAT(Lease().retired(), testing::IsEmpty());
}

TEST_F(Jobs, WorkersThatFailByTurnsStillRetireTheAgent) {
  AddField(3, "ben");
  work::Lease earlier = Lease();
  for (int attempt = 0; attempt < 3; ++attempt) {
    db.Advance(2s);
    Fail(std::exchange(earlier, Lease()), {1});
  }
  EXPECT_THAT(Lease().retired(), ElementsAre(1));
}

TEST_F(Jobs, ATournamentThatKeepsFailingWaitsWithItsCauseWhileOthersGoOn) {
  const HostedContest failing(*db, {}, "ada");
  for (int attempt = 0; attempt < 8; ++attempt) {
    db.Advance(1min);
    Fail(Lease());
  }
  const HostedContest sound(*db, {}, "ada");
  EXPECT_EQ(Lease().tournament(), sound.id);
  EXPECT_EQ(Lease().id(), "");
  api::Tournament shown;
  server.dispatcher.ShowPlace(failing.id, shown);
  EXPECT_THAT(shown.waiting(), HasSubstr("no compiler"));
  db.Advance(10min);
  EXPECT_EQ(Lease().tournament(), failing.id);
}

TEST_F(Jobs, ASubmissionThatKeepsLosingItsWorkerIsSetAsideAndTheNextGoesOn) {
  const std::string first = Submit("ada", "bot");
  const std::string second = Submit("ada", "bot");
  for (int attempt = 0; attempt < 5; ++attempt) {
    EXPECT_EQ(Lease().submission(), first);
    EXPECT_EQ(Lease().id(), "");
    db.Advance(11s);
    Must(server.Tick());
    db.Advance(9s);
  }
  EXPECT_EQ(Submission(first).submission().state(),
            api::Submission::STATE_SET_ASIDE);
  EXPECT_THAT(Submission(first).output(), HasSubstr("fell silent"));
  Judge(Lease());
  EXPECT_EQ(Submission(second).submission().agent(), "bot@1");
}

TEST_F(Jobs, ASubmissionGoesToTheWorkerThatHasItsRuntime) {
  auto equipped = RequestWithRoom();
  equipped.mutable_capacity()->add_runtimes("torch");
  EXPECT_EQ(Lease(equipped).id(), "");
  const std::string wanting = Submit("ada", "bot");
  Judge(Lease(), 0, "torch");
  EXPECT_EQ(Lease().id(), "");
  EXPECT_EQ(Lease(equipped).submission(), wanting);
  const std::string mistaken = Submit("ben", "other");
  Judge(Lease(), 0, "troch");
  EXPECT_THAT(Submission(mistaken).output(), HasSubstr("offers only torch"));
}

TEST_F(Jobs, ALeaseHasOnlyTheAgentsThatFitTheWorkersMemory) {
  AddField(12, "ben");
  const work::Lease small = Lease(RequestWithRoom(400));
  EXPECT_LE(small.mebibytes(), 300);
  EXPECT_EQ(small.mebibytes(), 58 * small.agents_size());
  for (const auto& fixture : small.fixtures())
    EXPECT_THAT(small.agents(), testing::IsSupersetOf(fixture.agents()));
  EXPECT_EQ(Lease(RequestWithRoom(16)).agents_size(), 2);
  EXPECT_EQ(Lease().agents_size(), 12);
}

TEST_F(Jobs, TheLaddersTallyRatesAsItsMatchesWould) {
  for (const int seats : {2, 4}) {
    stored::Header header =
        Contest{.options = {.scoring = Scoring::kSingleRound},
                .agents = 4,
                .seats = seats,
                .matches = 2000}
            .ToHeader();
    std::vector<api::Rung> rungs(4);
    for (int i = 0; i < 4; ++i) {
      rungs[i].set_spec(absl::StrCat("builtin:", i));
      header.mutable_agents(i)->set_spec(rungs[i].spec());
    }
    FragileFolder folder;
    const RunState run = PlayBuiltin(folder, header, {*FindBot("careful")});
    Must(db->Transact([&](Transaction& t) {
      return AddLadderResults(t, "", *run.tournament);
    }));
    RateLadder(
        Must(db->Fetch(storage::ReadLadder,
                       LadderSettings("", run.plan->setup.options, seats))),
        seats, rungs);

    const Ratings exact(run.tournament->outcomes());
    const api::Rung& rung =
        *std::ranges::find(rungs, "builtin:0", &api::Rung::spec);
    EXPECT_EQ(rung.matches(), run.tournament->tally(0).matches);
    EXPECT_EQ(rung.wins(), run.tournament->tally(0).wins);
    EXPECT_NEAR(rung.rating(), exact.elo(0),
                seats == 2 ? 0.01 : exact.Margin(0) / 2);
    EXPECT_NEAR(rung.rating_high() - rung.rating(), exact.Margin(0),
                exact.Margin(0) / 10);
  }
}

}  // namespace
}  // namespace unoref
