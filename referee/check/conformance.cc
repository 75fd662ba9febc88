#include "referee/check/conformance.h"

#include <algorithm>

#include "referee/check/scenarios.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/status.h"

namespace unoref {
namespace {

// From each scenario the agent makes this many decisions. A slow one makes
// fewer: as many as fit the time in the first pass, and at least two.
constexpr size_t kDecisionsPerScenario = 60;
constexpr int64_t kMicrosPerScenario = 250'000;
// A bot that is slow from the start needs about half this, in all four passes.
constexpr int kMaxMoveTimes = 240;

struct Exchange {
  Match match;
  Reply reply;
};

// One scenario's match, in one pass.
struct Trial {
  bool SameAnswers(const Trial& other) const {
    const auto action = [](const Exchange& e) { return e.reply.action; };
    return std::ranges::equal(exchanges, other.exchanges, {}, action, action);
  }

  std::unique_ptr<Table> table;
  StandaloneAgent::Place place;
  size_t limit = kDecisionsPerScenario;
  int64_t micros = 0;
  std::vector<Exchange> exchanges = {};
};

using Pass = std::vector<Trial>;

bool SameAnswers(const Pass& a, const Pass& b) {
  return std::ranges::equal(a, b, &Trial::SameAnswers);
}

// Plays the other seats, and the agent's once it has made its decisions.
// Returns false when the match is over.
bool ReachAgent(Trial& trial, StandaloneAgent& agent) {
  for (const Match& match = trial.table->match();;) {
    if (match.asked().empty()) {
      agent.TellEnding(trial.place);
      if (match.over()) return false;
      trial.table->Deal();
    } else if (match.asked().first() == trial.place.seat &&
               trial.exchanges.size() < trial.limit) {
      return true;
    } else {
      PlayAtRandom(*trial.table);
    }
  }
}

class ConformanceTest {
 public:
  ConformanceTest(const Endpoint& endpoint, const Options& options,
                  const Timing& timing, CoreClaim* claim)
      : endpoint_(endpoint),
        setup_(options, /*fault_limit=*/10,
               DeriveKeys(SecretFromSeed("check"), "")),
        timing_(timing),
        claim_(claim) {}

  absl::StatusOr<ConformanceResult> Run() && {
    RETURN_IF_ERROR(PlayAndCompare());
    std::ranges::stable_sort(result_.findings, {}, &Finding::kind);
    return std::move(result_);
  }

 private:
  absl::Status PlayAndCompare() {
    ASSIGN_OR_RETURN(const Pass alone,
                     PlayPass(nullptr, /*interleaved=*/false));
    if (failed()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Pass mixed, PlayPass(&alone, /*interleaved=*/true));
    if (failed() || SameAnswers(alone, mixed)) return absl::OkStatus();
    // Only a difference that repeats is the other matches' doing.
    for (const Pass* earlier : {&alone, &mixed}) {
      ASSIGN_OR_RETURN(const Pass again, PlayPass(&alone, earlier == &mixed));
      if (failed()) return absl::OkStatus();
      if (SameAnswers(*earlier, again)) continue;
      AddDifference(Finding::Kind::kUnrepeatable,
                    "it answers the same decision differently from run to run, "
                    "so --seed will not repeat its matches; take randomness "
                    "from the decision's seed",
                    *earlier, again);
      return absl::OkStatus();
    }
    AddDifference(Finding::Kind::kSharedMemory,
                  "it answers one way alone and another with other matches "
                  "open, so they share memory or a random generator; keep "
                  "memory in the object for the match, and take randomness "
                  "from the decision's seed",
                  alone, mixed);
    return absl::OkStatus();
  }

  absl::StatusOr<Pass> PlayPass(const Pass* first, bool interleaved) {
    ASSIGN_OR_RETURN(const auto agent, StandaloneAgent::Start(endpoint_, setup_,
                                                              timing_, claim_));
    Pass pass;
    for (const Scenario& scenario : ScenariosFor(setup_.options)) {
      Trial trial = {SetUpScenario(setup_, scenario), {.seat = scenario.seat}};
      trial.place.table = trial.table.get();
      if (first != nullptr) trial.limit = (*first)[pass.size()].limit;
      pass.push_back(std::move(trial));
    }
    const size_t step = interleaved ? pass.size() : 1;
    for (size_t i = 0; i < pass.size(); i += step) {
      RETURN_IF_ERROR(Play(absl::MakeSpan(pass).subspan(i, step), *agent,
                           /*timed=*/first == nullptr));
    }
    result_.peak_mebibytes =
        std::max(result_.peak_mebibytes, agent->PeakMebibytes());
    return pass;
  }

  // Takes a decision from each trial in turn, until all are over.
  absl::Status Play(absl::Span<Trial> trials, StandaloneAgent& agent,
                    bool timed) {
    std::vector<Trial*> open;
    for (Trial& trial : trials) open.push_back(&trial);
    while (!open.empty() && !result_.gave_up) {
      std::erase_if(open, [&](Trial* t) { return !ReachAgent(*t, agent); });
      std::vector<StandaloneAgent::Place*> places;
      places.reserve(open.size());
      for (Trial* trial : open) places.push_back(&trial->place);
      RETURN_IF_ERROR(agent.AskAt(places));
      for (Trial* trial : open) {
        if (!result_.gave_up) Grade(*trial, timed);
      }
    }
    return absl::OkStatus();
  }

  void Grade(Trial& trial, bool timed) {
    const auto& [table, seat, cursor, reply] = trial.place;
    const Match& match = table->match();
    const View view = match.round().view(seat);
    const Action& action = reply.action;
    ++result_.decisions;
    result_.slowest_micros =
        std::max(result_.slowest_micros, reply.think_micros);
    trial.micros += reply.think_micros;
    spent_ += std::chrono::microseconds(reply.think_micros);
    trial.exchanges.push_back({match, reply});
    result_.gave_up = action.kind >= Action::Kind::kTimeout;
    const Fault fault =
        result_.gave_up ? Fault::kTimeout : FindFault(view, action);
    if (fault != Fault::kNone) {
      std::string reason(ToText(fault));
      if (result_.gave_up && reply.note.empty() &&
          result_.decisions <= kWarmUpAnswers) {
        reason += "; if it was loading a model, do that before it serves";
      }
      Add({Finding::Kind::kFault, reason, match, seat, reply});
      trial.limit = 0;
      return;
    }
    if (timing_.move_time > Duration::zero() &&
        spent_ > kMaxMoveTimes * std::max<Duration>(timing_.move_time,
                                                    std::chrono::seconds(1))) {
      Add({Finding::Kind::kFault,
           "it has become so much slower since its first pass that the check "
           "would take too long",
           match, seat, reply});
      result_.gave_up = true;
    }
    if (action.lays_cards() && !action.uno &&
        view.hand.size() - action.cards.size() == 1) {
      Add({Finding::Kind::kMissedUno,
           "the play leaves one card but does not call UNO, and may be caught",
           match, seat, reply});
    }
    if (timed && trial.micros > kMicrosPerScenario &&
        trial.exchanges.size() > 1) {
      trial.limit = trial.exchanges.size();
    }
    trial.table->Apply({{seat, action}});
  }

  void AddDifference(Finding::Kind kind, const char* reason, const Pass& before,
                     const Pass& after) {
    const auto [a, b] =
        std::ranges::mismatch(before, after, &Trial::SameAnswers);
    const auto action = [](const Exchange& e) { return e.reply.action; };
    const auto [earlier, later] =
        std::ranges::mismatch(a->exchanges, b->exchanges, {}, action, action);
    Add({kind, reason, later->match, b->place.seat, later->reply,
         earlier->reply.action});
  }

  void Add(Finding finding) {
    if (std::ranges::count(result_.findings, finding.reason,
                           &Finding::reason) == 0) {
      result_.findings.push_back(std::move(finding));
    }
  }

  bool failed() const {
    return std::ranges::any_of(result_.findings, &Finding::fails);
  }

  const Endpoint& endpoint_;
  const Setup setup_;
  const Timing timing_;
  CoreClaim* const claim_;
  Duration spent_{0};
  ConformanceResult result_;
};

}  // namespace

absl::StatusOr<ConformanceResult> Examine(const Endpoint& endpoint,
                                          const Options& options,
                                          const Timing& timing,
                                          CoreClaim* claim) {
  return ConformanceTest(endpoint, options, timing, claim).Run();
}

}  // namespace unoref
