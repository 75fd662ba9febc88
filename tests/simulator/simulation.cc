#include "tests/simulator/simulation.h"

#include "referee/platform/status.h"
#include "replay/audit/audit.h"
#include "tests/support/rig.h"

namespace unoref {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr int kMaxSteps = 5'000'000;

absl::Status Promise(bool kept, absl::string_view promise) {
  return kept ? absl::OkStatus() : absl::InternalError(promise);
}

class Simulation {
 public:
  Simulation(uint64_t seed, Trouble& trouble)
      : seeds_(Rng(seed).Next() ^ seed << 32),
        trouble_(trouble),
        header_(ChooseHeader(seed)),
        timing_{milliseconds(10 + seeds_.Below(300)), seconds(30), OneIn(4)},
        network_(ChooseAgents()) {}

  absl::Status Run() {
    BeginRun(folder_, header_);
    for (int life = 0;; ++life) {
      ASSIGN_OR_RETURN(Audit audit, AuditLog(folder_, 1));
      RETURN_IF_ERROR(FirstProblem(audit));
      if (!audit.state) return absl::InternalError("the header is lost");
      RETURN_IF_ERROR(Promise(audit.state->tournament->finished() >= shown_,
                              "a result that was shown is never lost"));
      if (audit.complete()) return Check(*audit.state->tournament);
      trouble_.resumes += life > 0 ? 1 : 0;
      trouble_.resumed_in_mid_match += audit.state->unfinished.empty() ? 0 : 1;
      const bool doomed = life < 6 && !OneIn(3);
      folder_.FailAfter(doomed && OneIn(2) ? seeds_.Below(12) : -1,
                        seeds_.Next());
      const absl::Status status = Live(std::move(audit), life, doomed);
      if (!absl::IsUnavailable(status)) RETURN_IF_ERROR(status);
      if (OneIn(2)) folder_.LosePower();
    }
  }

 private:
  bool OneIn(int count) { return seeds_.Below(count) == 0; }
  Duration UpTo(Duration most) { return most * seeds_.Below(1000) / 1000; }

  stored::Header ChooseHeader(uint64_t seed) {
    Contest contest = {
        .options = RandomOptions(seeds_),
        .seats = 2 + (OneIn(2) ? 0 : seeds_.Below(OneIn(8) ? 9 : 3)),
        .matches = 1 + seeds_.Below(4),
        .fault_limit = 1 + seeds_.Below(12),
        .seed = absl::StrCat(seed)};
    contest.agents = contest.seats + seeds_.Below(OneIn(6) ? 7 : 3);
    contest.format = static_cast<stored::Schedule::Format>(1 + seeds_.Below(4));
    contest.paired = contest.seats < 5 && OneIn(4);
    contest.options.max_turns = 1 + contest.options.max_turns / contest.seats;
    const bool compares = contest.agents == 2 && OneIn(3);
    if (compares) {
      contest.format = stored::Schedule::FORMAT_ROUND_ROBIN;
      contest.paired = true;
      contest.matches = 20;
    }
    stored::Header header = contest.ToHeader();
    if (compares) header.mutable_schedule()->mutable_test()->set_elo1(400);
    return header;
  }

  // A punctual agent uses up to all of its move time, and may repeat itself.
  Reaction Punctual() {
    return {static_cast<Reaction::Kind>(OneIn(10) ? seeds_.Below(3) : 0),
            UpTo(OneIn(20) ? timing_.move_time : milliseconds(2))};
  }

  Reaction Unreliable(int rarity) {
    if (!OneIn(rarity)) return Punctual();
    return {static_cast<Reaction::Kind>(seeds_.Below(8)),
            UpTo(timing_.move_time * (OneIn(8) ? 15 : 2))};
  }

  std::vector<FakeAgent> ChooseAgents() {
    const bool all_punctual = OneIn(3);
    std::vector<FakeAgent> agents(header_.agents_size());
    for (FakeAgent& agent : agents) {
      bots_.push_back(OneIn(5) ? RandomAction : nullptr);
      punctual_.push_back(all_punctual || bots_.back() != nullptr || OneIn(2));
      agent.capacity = 1 + seeds_.Below(OneIn(2) ? 2 : 50);
      agent.mebibytes = 1 + seeds_.Below(30);
      agent.react = [this] { return Punctual(); };
      agent.start = [this] { return UpTo(milliseconds(100)); };
      if (punctual_.back()) continue;
      agent.react = [this, rarity = 1 << seeds_.Below(7)] {
        return Unreliable(rarity);
      };
      agent.start = [this]() -> std::optional<Duration> {
        if (OneIn(40)) return std::nullopt;
        return UpTo(milliseconds(100));
      };
    }
    return agents;
  }

  Arrangement ChooseArrangement() {
    Arrangement arrangement = {seeds_.Below(8),
                               OneIn(2) ? 1 : 1 + seeds_.Below(3),
                               OneIn(4) ? 1 + seeds_.Below(2) : 0};
    if (OneIn(4)) return arrangement;
    if (OneIn(4)) arrangement.stay_up = {seeds_.Below(header_.agents_size())};
    const int least = header_.schedule().seats() +
                      static_cast<int>(arrangement.stay_up.size());
    arrangement.budget = {OneIn(2) ? least + seeds_.Below(3) : 0,
                          OneIn(2) ? 1000 : 10 + seeds_.Below(100),
                          1 + seeds_.Below(4)};
    return arrangement;
  }

  // One referee's life. Unavailable means that it was killed, or its disk
  // failed.
  absl::Status Live(Audit audit, int life, bool doomed) {
    ASSIGN_OR_RETURN(RunState state, Recover(folder_, std::move(audit)));
    const Arrangement arrangement = ChooseArrangement();
    Rig rig(folder_, state, network_, timing_, arrangement, bots_, life);
    rig.AwaitAgents();
    const int last_step = doomed ? seeds_.Below(OneIn(2) ? 100 : 2000) : -1;
    for (int step = 0; !state.tournament->complete(); ++step) {
      RETURN_IF_ERROR(Promise(step < kMaxSteps, "every run ends"));
      if (step == last_step && OneIn(3)) break;  // Ctrl-C.
      if (step == last_step) return absl::UnavailableError("killed");
      rig.Step();
      if (OneIn(50))
        network_.PauseReferee(UpTo(OneIn(4) ? seconds(5) : timing_.move_time));
      if (OneIn(200))
        network_.PauseMachine(milliseconds(51) + UpTo(seconds(60)));
      if (!OneIn(10)) continue;
      RETURN_IF_ERROR(rig.run().Commit());
      // A comparison does not count what follows its verdict.
      shown_ = state.tournament->test() ? state.tournament->matches()
                                        : state.tournament->finished();
    }
    rig.Finish();
    if (arrangement.budget && arrangement.budget->agents > 0) {
      RETURN_IF_ERROR(
          Promise(network_.most_running() <= arrangement.budget->agents,
                  "no more agents run than are allowed"));
    }
    trouble_.dismissed += network_.dismissed();
    trouble_.divided +=
        arrangement.drivers + arrangement.search_drivers > 1 ? 1 : 0;
    RETURN_IF_ERROR(rig.run().Close(seconds(life)));
    if (state.tournament->complete()) live_digest_ = state.tournament->digest();
    return absl::OkStatus();
  }

  absl::Status Check(const Tournament& tournament) {
    RETURN_IF_ERROR(Promise(network_.breach().empty(), network_.breach()));
    RETURN_IF_ERROR(
        Promise(!live_digest_ || live_digest_ == tournament.digest(),
                "the log has the digest that the run printed"));
    int64_t seats_taken = 0;
    for (int agent = 0; agent < header_.agents_size(); ++agent) {
      const Tally& tally = tournament.tally(agent);
      RETURN_IF_ERROR(
          Promise(!punctual_[agent] ||
                      tally.timeouts + tally.illegal + tally.forfeits == 0,
                  "a punctual bot has no fault"));
      seats_taken += tally.matches;
      trouble_.timeouts += tally.timeouts;
      trouble_.illegal += tally.illegal;
      trouble_.retired += tally.retired ? 1 : 0;
    }
    const int64_t due =
        tournament.test() ? tournament.matches() : tournament.size();
    RETURN_IF_ERROR(Promise(seats_taken == due * header_.schedule().seats(),
                            "every match counts once"));
    if (std::ranges::count(punctual_, false) > 0) return absl::OkStatus();
    ++trouble_.digests_compared;
    FragileFolder unbroken;
    return Promise(PlayBuiltin(unbroken, header_).tournament->digest() ==
                       tournament.digest(),
                   "a broken run has the digest of an unbroken one");
  }

  Rng seeds_;
  Trouble& trouble_;
  stored::Header header_;
  Timing timing_;
  std::vector<BuiltinBot> bots_;
  std::vector<bool> punctual_;
  FakeNetwork network_;
  FragileFolder folder_;
  int shown_ = 0;
  std::optional<Hash> live_digest_;
};

}  // namespace

absl::Status Simulate(uint64_t seed, Trouble& trouble) {
  return Simulation(seed, trouble).Run();
}

}  // namespace unoref
