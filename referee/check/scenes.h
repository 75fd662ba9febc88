// The situations that `check` puts an agent in. Each is a real match, played
// by stand-ins until the agent's seat faces it, and joined as after a resume.
#ifndef REFEREE_CHECK_SCENES_H_
#define REFEREE_CHECK_SCENES_H_

#include <memory>
#include <vector>

#include "referee/match/table.h"

namespace unoref {

struct Scene {
  int seats;
  Seat seat;
  bool (*reached)(const View& view);
  // On the way there, the seat takes every card that it can.
  bool hoards = false;
};

// Those that can happen under these rules. Between them they have every prompt.
std::vector<Scene> ScenesFor(const Options& options);

// The same table each time, with the scene's seat next to answer.
std::unique_ptr<Table> Stage(const Setup& setup, const Scene& scene);

// Answers for the seat that is next: at random, and half the time with no call
// of UNO.
void Spar(Table& table);

}  // namespace unoref

#endif  // REFEREE_CHECK_SCENES_H_
