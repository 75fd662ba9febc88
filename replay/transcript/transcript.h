// Ways to tell one match. Each is a TableObserver that writes as the replay
// goes.
#pragma once

#include <memory>
#include <optional>
#include <ostream>

#include "referee/play/tournament/plan.h"

namespace unoref {

class Transcript : public TableObserver {
 public:
  // Call it after the replay, whether or not the match is over.
  virtual void Finish(const Table& table) = 0;
  // What kept it from being told to the end.
  virtual absl::Status status() const { return absl::OkStatus(); }
};

// Who is looking: one seat, or everyone.
class Viewpoint {
 public:
  Viewpoint() = default;
  explicit Viewpoint(Seat seat) : seat_(seat) {}

  const std::optional<Seat>& seat() const { return seat_; }
  // Whether it sees this seat's hand, answers and notes.
  bool Sees(Seat seat) const { return !seat_ || seat == *seat_; }
  Event Of(const Event& event) const {
    return seat_ ? SeenBy(*seat_, event) : event;
  }

 private:
  std::optional<Seat> seat_;
};

// For people; `paint` adds a terminal's colours.
std::unique_ptr<Transcript> TextTranscript(const Plan& plan,
                                           Viewpoint viewpoint, bool paint,
                                           std::ostream& out);

// One JSON object, on one line.
std::unique_ptr<Transcript> JsonTranscript(const Plan& plan,
                                           Viewpoint viewpoint,
                                           std::ostream& out);

// A line for each round, as `judge` reads it.
std::unique_ptr<Transcript> CaseTranscript(std::ostream& out);

// Has another tell of one round, and of how the match ended.
std::unique_ptr<Transcript> RoundTranscript(int round,
                                            std::unique_ptr<Transcript> whole);

}  // namespace unoref
