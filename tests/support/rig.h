// A whole referee on one thread: the real driver, log and tournament, over a
// folder and a network that the test supplies.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "referee/game/chance/rng.h"
#include "referee/play/tournament/lineup.h"
#include "referee/play/tournament/run.h"
#include "tests/support/fake_network.h"
#include "tests/support/fragile_folder.h"

namespace unoref {

struct Contest {
  stored::Header ToHeader() const;

  Options options = {};
  int agents = 2;
  int seats = 2;
  int matches = 2;
  int fault_limit = 10;
  stored::Schedule::Format format = stored::Schedule::FORMAT_ROUND_ROBIN;
  bool paired = false;
  std::string seed = "test";
};

// Any options at all, with matches kept short.
Options RandomOptions(Rng& rng);

// Makes the run file, and reads it.
RunState BeginRun(FragileFolder& folder, const stored::Header& header);

// How a referee uses its machine.
struct Arrangement {
  int concurrency = 0;
  int drivers = 1;
  int search_drivers = 0;  // With any, they have all the built-in bots.
  // Without one, all the agents start at once, and stay up.
  std::optional<Lineup::Budget> budget = {};
  std::vector<int> stay_up = {};
};

class Rig {
 public:
  // Agents are fake where `bots` has none. Each `life` has ids of its own.
  Rig(FragileFolder& folder, RunState& state, FakeNetwork& network,
      const Timing& timing, const Arrangement& arrangement,
      const std::vector<BuiltinBot>& bots = {}, int life = 0);

  Driver& driver() { return drivers_[0]; }
  Run& run() { return run_; }

  void AwaitAgents();

  // Gives each driver a step. Returns whether any match is in progress.
  bool Step();
  // Stores what the matches in progress have done.
  void Finish();

  // Steps and commits until the run is complete, and seals it.
  absl::Status PlayToEnd();

 private:
  void Listen();

  RunState& state_;
  Run run_;
  std::optional<Lineup> lineup_;
  std::optional<Handover> handover_;

  std::deque<Driver> drivers_;
};

// Plays a whole run between built-in bots.
RunState PlayBuiltin(FragileFolder& folder, const stored::Header& header,
                     const std::vector<BuiltinBot>& bots = {});

}  // namespace unoref
