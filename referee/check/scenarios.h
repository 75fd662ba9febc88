// The situations that `check` puts an agent in. Each is a real match, played
// by stand-ins until the agent's seat faces it, and joined as after a resume.
#pragma once

#include <memory>
#include <vector>

#include "referee/play/match/table.h"

namespace unoref {

struct Scenario {
  int seats;
  Seat seat;
  bool (*reached)(const View& view);
  // On the way there, the seat takes every card that it can.
  bool hoards = false;
};

// Those that can happen under these rules. Between them they have every prompt.
std::vector<Scenario> ScenariosFor(const Options& options);

// The same table each time, with the scenario's seat next to answer.
std::unique_ptr<Table> SetUpScenario(const Setup& setup,
                                     const Scenario& scenario);

// Answers for the seat that is next: at random, and half the time with no call
// of UNO.
void PlayAtRandom(Table& table);

}  // namespace unoref
