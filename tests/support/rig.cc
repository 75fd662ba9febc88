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

Driver::Settings MakeSettings(int agents, const Timing& timing, int concurrency,
                              const std::vector<BuiltinBot>& bots, int life) {
  Driver::Settings settings = {{}, timing, concurrency};
  for (int agent = 0; agent < agents; ++agent) {
    settings.entrants.push_back(
        {agent < std::ssize(bots) ? bots[agent] : nullptr,
         static_cast<uint64_t>(1 + life * kMaxAgents + agent) << 32});
  }
  return settings;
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
         const Timing& timing, int concurrency,
         const std::vector<BuiltinBot>& bots, int life)
    : state_(state),
      run_(folder, state),
      driver_(
          state.plan->setup,
          MakeSettings(state.plan->agents(), timing, concurrency, bots, life),
          network, &network, run_) {}

void Rig::AwaitAgents() {
  while (driver_.agents().starting()) driver_.Listen();
}

bool Rig::Step() {
  driver_.Listen();
  return driver_.Play();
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
  Require(Rig(folder, state, network, {}, 1, all).PlayToEnd());
  return state;
}

}  // namespace unoref
