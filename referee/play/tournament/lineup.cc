#include "referee/play/tournament/lineup.h"

#include <algorithm>

#include "referee/platform/status.h"
#include "referee/platform/system/invariant.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/blocks.h"

namespace unoref {
namespace {

using Life = Entrant::Life;

constexpr Duration kMeasureInterval = std::chrono::milliseconds(50);

int CountLife(const std::vector<Entrant>& entrants, Life life) {
  return static_cast<int>(
      std::ranges::count_if(entrants, [&](const Entrant& entrant) {
        return entrant.bot == nullptr && entrant.life == life;
      }));
}

// Only in a round robin does an agent that waits have many others to meet.
int UsefulAgents(const Plan& plan, const std::vector<Entrant>& entrants,
                 int cores) {
  if (plan.schedule().format() == stored::Schedule::FORMAT_ROUND_ROBIN)
    return kMaxAgents;
  return CountLife(entrants, Life::kStaysUp) +
         std::max(32, 2 * cores * plan.schedule().seats());
}

}  // namespace

absl::Status Lineup::Check(const Plan& plan,
                           const std::vector<Entrant>& entrants,
                           const Budget& budget) {
  const int staying = CountLife(entrants, Life::kStaysUp);
  const int least = staying + std::min(plan.schedule().seats(),
                                       CountLife(entrants, Life::kOnDemand));
  if (budget.agents == 0 || budget.agents >= least) return absl::OkStatus();
  return BadInput(
      "--max-agents is ", budget.agents, ", but must be at least ", least,
      ", for one table",
      staying == 0 ? "" : " and " + Count(staying, "agent") + " with stay_up");
}

Lineup::Lineup(Run& run, const Plan& plan, const std::vector<Entrant>& entrants,
               const Budget& budget)
    : run_(run),
      seats_(plan.schedule().seats()),
      budget_(budget),
      room_{budget.agents > 0 ? budget.agents
                              : UsefulAgents(plan, entrants, budget.cores),
            budget.mebibytes} {
  for (const Entrant& entrant : entrants) {
    Agent& agent = agents_.emplace_back(Agent{entrant.life, State::kOff});
    if (entrant.bot != nullptr || entrant.retired) {
      Set(agent, State::kAbsent);
    } else if (entrant.life != Life::kOnDemand) {
      Set(agent, State::kStarting);
    }
  }
}

void Lineup::Update(AgentSet& agents) {
  const MutexLock lock(mutex_);
  auto& [due, measured] = measuring_[&agents];
  const bool measure = agents.clock().real() >= due;
  if (measure && !agents.active().empty())
    Measure(agents, agents.active()[measured++ % agents.active().size()]);
  if (measure) due = agents.clock().real() + kMeasureInterval;
  for (int agent = 0; (changing_ > 0 || measure) && agent < agents.size();
       ++agent) {
    if (agents.supervisor(agent) != nullptr) Follow(agents, agent);
  }
  if (news_) fits_ = FieldFits();
  if (!ready_ && std::exchange(news_, false)) StartField();
  if (!ready_) return;
  agents.BeginPlay();
  if (waiting_.empty()) TakeMatches();
  if (std::exchange(news_, false)) Admit();
}

// Brings an agent to the state that was decided, and notes when it is there.
void Lineup::Follow(AgentSet& agents, int number) {
  Agent& agent = agents_[number];
  AgentSupervisor& supervisor = *agents.supervisor(number);
  if (supervisor.retired()) return Set(agent, State::kAbsent);
  if (agent.state == State::kStopping) {
    if (!supervisor.off()) {
      Measure(agents, number);
      supervisor.Stop();
    }
    if (!agents.network()->Running(number)) Set(agent, State::kOff);
  } else if (agent.state == State::kStarting ||
             agent.state == State::kSlowToStart) {
    if (supervisor.off()) agents.Want(number);
    if (!supervisor.starting()) {
      Set(agent, State::kUp);
      Measure(agents, number);
    } else if (supervisor.slow_to_start(agents.clock().Read())) {
      Set(agent, State::kSlowToStart);
    }
  }
}

void Lineup::Measure(AgentSet& agents, int number) {
  Agent& agent = agents_[number];
  if (!agent.takes_room() || agents.supervisor(number)->starting()) return;
  const int mebibytes = std::max(agents.network()->Mebibytes(number), 1);
  news_ = news_ || mebibytes > agent.mebibytes;
  agent.mebibytes = std::max(agent.mebibytes, mebibytes);
}

void Lineup::Set(Agent& agent, State state) {
  if (agent.state == state) return;
  const auto changing = [](State one) {
    return one == State::kStarting || one == State::kSlowToStart ||
                   one == State::kStopping
               ? 1
               : 0;
  };
  changing_ += changing(state) - changing(agent.state);
  agent.state = state;
  news_ = true;
}

// One that has never run is taken to be like the others.
template <typename Which>
Lineup::Size Lineup::SizeOf(Which which) const {
  Size known;
  Size size;
  int unknown = 0;
  for (int number = 0; number < std::ssize(agents_); ++number) {
    const Agent& agent = agents_[number];
    known.agents += agent.mebibytes > 0 ? 1 : 0;
    known.mebibytes += agent.mebibytes;
    if (!agent.takes_room() || !which(agent, number)) continue;
    ++size.agents;
    size.mebibytes += agent.mebibytes;
    unknown += agent.mebibytes == 0 ? 1 : 0;
  }
  size.mebibytes += known.mebibytes * unknown / std::max(known.agents, 1);
  return size;
}

// With no more agents than sit at one table, none could make way for another.
bool Lineup::FieldFits() const {
  const Size field = SizeOf([](const Agent&, int) { return true; });
  return field.agents <= seats_ ||
         field.Within({budget_.agents > 0 ? budget_.agents : kMaxAgents,
                       budget_.mebibytes});
}

// Few at first, since nothing is known of their size.
bool Lineup::MayStartMore() const {
  const auto known = std::ranges::count_if(agents_, &Agent::mebibytes);
  return std::ranges::count_if(agents_,
                               [](const Agent& agent) {
                                 return agent.takes_room() &&
                                        agent.state == State::kStarting;
                               }) <
         std::max<int64_t>(std::min<int64_t>(known, int64_t{2} * budget_.cores),
                           4);
}

// Starts agents for as long as the whole field may fit, and else just one, to
// measure.
void Lineup::StartField() {
  for (Agent& agent : agents_) {
    if (agent.state != State::kOff) continue;
    const bool any = SizeOf([](const Agent& other, int) {
                       return other.state != State::kOff;
                     }).agents > 0;
    if ((any && !fits_) || !MayStartMore()) break;
    Set(agent, State::kStarting);
  }
  ready_ = changing_ == 0;
  news_ = ready_;
}

void Lineup::TakeMatches() {
  std::vector<Fixture> fixtures = run_.TakeAll(/*once_all_are_counted=*/!fits_);
  if (fixtures.empty()) return;

  if (!fits_) {
    in_blocks_ = true;
    const Size staying =
        SizeOf([](const Agent& agent, int) { return !agent.on_demand(); });
    const Size rest =
        SizeOf([](const Agent& agent, int) { return agent.on_demand(); });
    const int64_t by_memory = (room_.mebibytes - staying.mebibytes) *
                              rest.agents /
                              std::max<int64_t>(rest.mebibytes, 1);
    std::vector<bool> on_demand;
    on_demand.reserve(agents_.size());
    for (const Agent& agent : agents_) on_demand.push_back(agent.on_demand());
    SortIntoBlocks(fixtures, on_demand,
                   static_cast<int>(std::min<int64_t>(
                       by_memory, room_.agents - staying.agents)));
  }
  for (const Fixture& fixture : fixtures) {
    for (const int agent : fixture.agents) ++agents_[agent].waiting;
  }
  waiting_.assign(fixtures.begin(), fixtures.end());
  news_ = true;
}

void Lineup::Admit() {
  for (; !waiting_.empty() && MakeRoom(waiting_.front().agents);
       waiting_.pop_front()) {
    for (const int number : admitted_.emplace_back(waiting_.front()).agents) {
      Agent& agent = agents_[number];
      if (agent.state == State::kOff) Set(agent, State::kStarting);
      --agent.waiting;
      ++agent.admitted;
    }
  }
  if (fits_) return;
  for (Agent& agent : agents_) {
    if (agent.on_demand() && agent.state == State::kUp &&
        agent.waiting + agent.admitted == 0)
      Set(agent, State::kStopping);
  }
}

// Returns whether the table's agents are running, or may be started now.
bool Lineup::MakeRoom(const Seating& table) {
  bool all_running = true;
  for (const int agent : table) {
    if (agents_[agent].state == State::kStopping) return false;
    all_running = all_running && agents_[agent].state != State::kOff;
  }
  if (all_running) return true;
  if (!MayStartMore()) return false;
  if (fits_) return true;
  const auto seated = [&](int agent) {
    return std::ranges::count(table, agent) > 0;
  };
  const auto staying = [&](const Agent& agent, int number) {
    return seated(number) ||
           (agent.state != State::kOff && agent.state != State::kStopping);
  };
  const auto running = [&](const Agent& agent, int number) {
    return seated(number) || agent.state != State::kOff;
  };
  for (std::optional<int> last;
       !SizeOf(staying).Within(room_) && (last = NeededLast());)
    Set(agents_[*last], State::kStopping);
  if (SizeOf(running).Within(room_)) return true;
  if (changing_ > 0 || std::ranges::any_of(agents_, &Agent::admitted))
    return false;
  if (!std::exchange(said_too_large_, true)) {
    run_.Notice(
        {table[0],
         absl::StrCat(
             "is at a table that needs ", SizeOf(running).mebibytes,
             " MiB, which is more than --memory; it plays all the same")});
  }
  return true;
}

// Of the agents that could be stopped now, the one whose next match is furthest
// off. It is never one that the first match needs.
std::optional<int> Lineup::NeededLast() const {
  std::vector<bool> spare;
  spare.reserve(agents_.size());
  for (const Agent& agent : agents_)
    spare.push_back(agent.on_demand() && agent.state == State::kUp &&
                    agent.admitted == 0);
  for (const int agent : waiting_.front().agents) spare[agent] = false;
  auto left = std::ranges::count(spare, true);
  if (left == 0) return std::nullopt;
  for (auto next = waiting_.begin(); left > 1 && next != waiting_.end();
       ++next) {
    for (const int agent : next->agents) {
      if (left == 1 || !spare[agent]) continue;
      spare[agent] = false;
      --left;
    }
  }
  return std::ranges::find(spare, true) - spare.begin();
}

std::unique_ptr<Table> Lineup::NextTable() {
  const MutexLock lock(mutex_);
  if (admitted_.empty()) return nullptr;
  for (const int agent : admitted_.front().agents) {
    if (agents_[agent].state != State::kUp &&
        agents_[agent].state != State::kAbsent)
      return nullptr;
  }
  std::unique_ptr<Table> table = run_.Begin(admitted_.front());
  if (table) admitted_.pop_front();
  return table;
}

void Lineup::Store(int match, absl::string_view frame,
                   std::optional<MatchResult> result) {
  if (result) {
    const MutexLock lock(mutex_);
    for (const int agent : result->fixture.agents) {
      INVARIANT(agents_[agent].admitted > 0);
      if (--agents_[agent].admitted == 0) news_ = true;
    }
  }
  run_.Store(match, frame, std::move(result));
}

}  // namespace unoref
