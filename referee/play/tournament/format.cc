#include "referee/play/tournament/format.h"

#include "referee/play/tournament/names.h"
#include "referee/play/tournament/rotation.h"
#include "referee/play/tournament/stages.h"

namespace unoref {
namespace {

// A person's game: one match, with the agents seated in their order.
class OneMatch final : public Format {
 public:
  explicit OneMatch(int seats) : seats_(seats) {}

  int64_t size() const override { return 1; }

  Seating At(int /*index*/) const override {
    Seating seating;
    for (int agent = 0; agent < seats_; ++agent)
      seating.push_back(static_cast<int16_t>(agent));
    return seating;
  }

 private:
  int seats_;
};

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

// A gauntlet with common deals. The first agents fill all the seats but one.
// Each of the rest joins them for every deal, in every seat.
class CommonDeals final : public Format {
 public:
  CommonDeals(int agents, int seats, int matches)
      : seats_(seats),
        candidates_(agents - seats + 1),
        deals_(DivideUp(matches, seats)) {}

  int64_t size() const override { return deals_ * candidates_ * seats_; }

  Seating At(int index) const override {
    Seating seating;
    for (int agent = 0; agent < seats_; ++agent)
      seating.push_back(static_cast<int16_t>(agent));
    seating[seats_ - 1] =
        static_cast<int16_t>(seats_ - 1 + index / seats_ % candidates_);
    return Turned(seating, index % seats_);
  }

 private:
  int seats_;
  int candidates_;
  int64_t deals_;
};

// A comparison. Agents 0 and 1 play each deal twice, and swap seats between,
// while the others sit still. From deal to deal, they sit at each distance.
class SwappedPairs final : public Format {
 public:
  SwappedPairs(int seats, int matches)
      : seats_(seats), pairs_(DivideUp(matches, 2)) {}

  int64_t size() const override { return 2 * pairs_; }

  Seating At(int index) const override {
    const Seat far = 1 + index / 2 % (seats_ - 1);
    Seating seating = {0};
    int16_t other = 2;
    for (Seat seat = 1; seat < seats_; ++seat)
      seating.push_back(seat == far ? int16_t{1} : other++);
    if (index % 2 == 1) std::swap(seating[0], seating[far]);
    return seating;
  }

 private:
  int seats_;
  int64_t pairs_;
};

}  // namespace

std::unique_ptr<Format> MakeFormat(const stored::Header& header) {
  const stored::Schedule& schedule = header.schedule();
  const int agents = header.agents_size();
  const int seats = schedule.seats();
  const int matches = schedule.matches();
  if (schedule.has_test())
    return std::make_unique<SwappedPairs>(seats, matches);
  if (schedule.common_deals())
    return std::make_unique<CommonDeals>(agents, seats, matches);
  switch (schedule.format()) {
    case stored::Schedule::FORMAT_GAUNTLET:
      return std::make_unique<Gauntlet>(agents, seats, matches);
    case stored::Schedule::FORMAT_SWISS:
      return MakeSwiss(header);
    case stored::Schedule::FORMAT_KNOCKOUT:
      return MakeKnockout(header);
    default:
      if (HasPerson(header)) return std::make_unique<OneMatch>(seats);
      if (seats == 2) return std::make_unique<AllPairs>(agents, matches);
      return std::make_unique<RotatingTables>(agents, seats, matches,
                                              schedule.paired());
  }
}

}  // namespace unoref
