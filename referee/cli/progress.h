#ifndef REFEREE_CLI_PROGRESS_H_
#define REFEREE_CLI_PROGRESS_H_

#include <string>

#include "referee/match/clock.h"
#include "referee/tournament/tournament.h"

namespace unoref {

// Whether `fd` is a terminal that wants colours.
bool WantsColour(int fd);

// One line at the foot of standard error, if that is a terminal, with messages
// above it.
class Progress {
 public:
  Progress(int finished_before, bool enabled);
  ~Progress();

  void Draw(const Tournament& tournament, Duration elapsed) const;
  void Draw(int finished, int size, Duration elapsed) const;
  void Say(const std::string& message) const;

 private:
  void Show(const std::string& line) const;

  const bool enabled_;
  const int finished_before_;
};

}  // namespace unoref

#endif  // REFEREE_CLI_PROGRESS_H_
