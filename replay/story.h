// Ways to tell one match. Each is a Witness that writes as the replay goes.
#ifndef REPLAY_STORY_H_
#define REPLAY_STORY_H_

#include <memory>
#include <optional>
#include <ostream>

#include "referee/tournament/plan.h"

namespace unoref {

class Story : public Witness {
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
std::unique_ptr<Story> TextStory(const Plan& plan, Viewpoint viewpoint,
                                 bool paint, std::ostream& out);

// One JSON object, on one line.
std::unique_ptr<Story> JsonStory(const Plan& plan, Viewpoint viewpoint,
                                 std::ostream& out);

// A line for each round, as `judge` reads it.
std::unique_ptr<Story> CaseStory(std::ostream& out);

// Has another tell of one round, and of how the match ended.
std::unique_ptr<Story> RoundStory(int round, std::unique_ptr<Story> whole);

}  // namespace unoref

#endif  // REPLAY_STORY_H_
