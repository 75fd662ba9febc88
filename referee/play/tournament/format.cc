#include "referee/play/tournament/format.h"

#include "referee/play/tournament/rotation.h"
#include "referee/play/tournament/stages.h"

namespace unoref {
namespace {

// A round robin at two seats: every pair, in both orders.
class AllPairs final : public Format {
 public:
  AllPairs(int agents, int matches)
      : agents_(agents),
        pairs_(agents * (agents - 1) / 2),
        size_(2 * DivideUp(matches, 2 * (agents - 1)) * pairs_) {}

  int64_t size() const override { return size_; }

  Seating At(int index) const override {
    const int pair = index / 2 % pairs_;
    const int first = pair % agents_;
    const int second = (first + 1 + pair / agents_) % agents_;
    return Turned({static_cast<int16_t>(first), static_cast<int16_t>(second)},
                  index % 2);
  }

 private:
  int agents_;
  int pairs_;
  int64_t size_;
};

// A round robin at more seats.
class RotatingTables final : public Format {
 public:
  RotatingTables(int agents, int seats, int matches, bool paired)
      : turns_(paired ? seats : 1),
        rotation_(agents, seats, DivideUp(matches, seats * turns_)) {}

  int64_t size() const override { return rotation_.size() * turns_; }

  Seating At(int index) const override {
    return Turned(rotation_.At(index / turns_), index % turns_);
  }

 private:
  int turns_;
  Rotation rotation_;
};

// Agent 0 joins each table of a rotation of the others, in every seat.
class Gauntlet final : public Format {
 public:
  Gauntlet(int agents, int seats, int matches)
      : seats_(seats),
        rotation_(agents - 1, seats - 1,
                  DivideUp(matches, seats * (seats - 1))) {}

  int64_t size() const override { return rotation_.size() * seats_; }

  Seating At(int index) const override {
    Seating seating = {0};
    for (const int opponent : rotation_.At(index / seats_)) {
      seating.push_back(static_cast<int16_t>(opponent + 1));
    }
    return Turned(seating, index % seats_);
  }

 private:
  int seats_;
  Rotation rotation_;
};

}  // namespace

std::unique_ptr<Format> MakeFormat(const stored::Header& header) {
  const stored::Schedule& schedule = header.schedule();
  const int agents = header.agents_size();
  const int seats = schedule.seats();
  const int matches = schedule.matches();
  switch (schedule.format()) {
    case stored::Schedule::FORMAT_GAUNTLET:
      return std::make_unique<Gauntlet>(agents, seats, matches);
    case stored::Schedule::FORMAT_SWISS:
      return MakeSwiss(header);
    case stored::Schedule::FORMAT_KNOCKOUT:
      return MakeKnockout(header);
    default:
      if (seats == 2) return std::make_unique<AllPairs>(agents, matches);
      return std::make_unique<RotatingTables>(agents, seats, matches,
                                              schedule.paired());
  }
}

}  // namespace unoref
