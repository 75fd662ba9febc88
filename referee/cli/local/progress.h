#pragma once

#include <string>

#include "referee/play/match/clock.h"
#include "referee/play/tournament/tournament.h"

namespace unoref {

// Whether `fd` is a terminal that wants colours.
bool WantsColour(int fd);

// One line at the foot of standard error, with messages above it. Where that is
// no terminal, a line now and then.
class Progress {
 public:
  Progress(int finished_before, bool enabled);
  ~Progress();

  void Draw(const Tournament& tournament, Duration elapsed);
  void Draw(int finished, int size, Duration elapsed);
  void Say(const std::string& message) const;

 private:
  void Show(double fraction, const std::string& text, Duration elapsed);

  const bool enabled_;
  const bool terminal_;
  const int finished_before_;
  Duration next_line_;
};

}  // namespace unoref
