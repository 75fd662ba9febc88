#include "tests/support/rig.h"

#include <stdexcept>

#include "referee/platform/status.h"
#include "referee/play/tournament/run_settings.h"
#include "replay/audit/audit.h"

namespace unoref {
namespace {

void Require(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

std::vector<Entrant> MakeEntrants(int agents, const Arrangement& arrangement,
                                  const std::vector<BuiltinBot>& bots,
                                  int life) {
  std::vector<Entrant> entrants(agents);
  for (int agent = 0; agent < agents; ++agent) {
    entrants[agent] = {agent < std::ssize(bots) ? bots[agent] : nullptr,
                       static_cast<uint64_t>(1 + life * kMaxAgents + agent)
                           << 32};
    if (arrangement.budget) entrants[agent].life = Entrant::Life::kOnDemand;
  }
  for (const int agent : arrangement.stay_up)
    entrants[agent].life = Entrant::Life::kStaysUp;
  DivideAgents(entrants, arrangement.drivers);
  for (Entrant& entrant : entrants) {
    if (entrant.bot != nullptr)
      entrant.driver =
          arrangement.search_drivers > 0 ? arrangement.drivers : kAnyDriver;
  }
  return entrants;
}

}  // namespace

stored::Header Contest::ToHeader() const {
  RunSettings settings;
  settings.options = options;
  settings.timing = {};
  settings.fault_limit = fault_limit;
  settings.secret = std::string(Bytes(SecretFromSeed(seed)));
  stored::Schedule& schedule = settings.schedule;
  schedule.set_format(format);
  schedule.set_seats(seats);
  schedule.set_matches(matches);
  schedule.set_paired(paired);
  if (format == stored::Schedule::FORMAT_SWISS) schedule.set_stages(3);
  for (int agent = 0; agent < agents; ++agent) {
    settings.agents.Add()->set_name(absl::StrCat("bot", agent));
  }
  return MakeHeader(settings);
}

Options RandomOptions(Rng& rng) {
  const auto flip = [&] { return rng.Below(2) == 0; };
  const auto penalty = [&] { return 1 + rng.Below(flip() ? 3 : 20); };
  return {.scoring = static_cast<Scoring>(rng.Below(3)),
          .wild_four_test = static_cast<WildFourTest>(rng.Below(2)),
          .missed_uno = static_cast<MissedUno>(rng.Below(2)),
          .stacking = static_cast<Stacking>(rng.Below(3)),
          .deflection = flip(),
          .wild_four_colourless = flip(),
          .cut = flip(),
          .multi_play = flip(),
          .target = 1 + rng.Below(200),
          .hand_size = 1 + rng.Below(10),
          .missed_uno_penalty = penalty(),
          .illegal_move_penalty = penalty(),
          .timeout_penalty = penalty(),
          .max_turns = 1 + rng.Below(flip() ? 20 : 200),
          .max_rounds = 1 + rng.Below(4)};
}

RunState BeginRun(FragileFolder& folder, const stored::Header& header) {
  Require(RunFile::Create(folder, header).status());
  absl::StatusOr<RunState> state = ReadRunFile(folder);
  Require(state.status());
  return *std::move(state);
}

Rig::Rig(FragileFolder& folder, RunState& state, FakeNetwork& network,
         const Timing& timing, const Arrangement& arrangement,
         const std::vector<BuiltinBot>& bots, int life)
    : state_(state), run_(folder, state) {
  network.StopAll();
  Driver::Settings settings = {
      {MakeEntrants(state.plan->agents(), arrangement, bots, life), timing},
      arrangement.concurrency};
  MatchSource* source = &run_;
  if (arrangement.budget) {
    Require(Lineup::Check(*state.plan, settings.agents.entrants,
                          *arrangement.budget));
    source = &lineup_.emplace(run_, *state.plan, settings.agents.entrants,
                              *arrangement.budget);
    settings.agents.cores = arrangement.budget->cores;
  }
  const int all = arrangement.drivers + arrangement.search_drivers;
  if (all > 1)
    settings.handover =
        &handover_.emplace(std::vector<Network*>(arrangement.drivers, &network),
                           arrangement.search_drivers);
  for (int driver = 0; driver < all; ++driver) {
    settings.agents.driver = std::min(driver, arrangement.drivers);
    drivers_.emplace_back(state.plan->setup, settings, network,
                          driver < arrangement.drivers ? &network : nullptr,
                          *source);
  }
}

void Rig::Listen() {
  // Their waits would overlap, so only one moves the clock.
  drivers_[0].Listen();
  for (Driver& driver : drivers_) {
    if (driver.agents().network() == nullptr) continue;
    if (&driver != &drivers_[0]) driver.agents().Listen(/*wait=*/false);
    if (lineup_) lineup_->Update(driver.agents());
  }
}

void Rig::AwaitAgents() {
  const auto starting = [](Driver& driver) {
    return driver.agents().starting();
  };
  while (lineup_ ? !lineup_->ready() : std::ranges::any_of(drivers_, starting))
    Listen();
}

bool Rig::Step() {
  Listen();
  bool playing = false;
  for (Driver& driver : drivers_) playing = driver.Play() || playing;
  return playing;
}

void Rig::Finish() {
  for (Driver& driver : drivers_) driver.Finish();
}

absl::Status Rig::PlayToEnd() {
  AwaitAgents();
  while (!state_.tournament->complete()) {
    Step();
    RETURN_IF_ERROR(run_.Commit());
  }
  return run_.Close(std::chrono::seconds(1));
}

RunState PlayBuiltin(FragileFolder& folder, const stored::Header& header,
                     const std::vector<BuiltinBot>& bots) {
  std::vector<BuiltinBot> all = bots;
  all.resize(header.agents_size(), RandomAction);
  RunState state = BeginRun(folder, header);
  FakeNetwork network({});
  Require(Rig(folder, state, network, {}, {1}, all).PlayToEnd());
  return state;
}

}  // namespace unoref
