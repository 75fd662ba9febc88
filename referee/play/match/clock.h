#pragma once

#include <algorithm>
#include <chrono>

namespace unoref {

// A length of time, or the time since some fixed moment.
using Duration = std::chrono::nanoseconds;

struct Timing {
  Duration move_time{0};  // Zero for no clock.
  Duration start_time{0};
  bool strict = false;
  Duration match_time{0};  // For all of a seat's decisions. Zero for no limit.
};

// May be read from any thread.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Duration Now() const = 0;
};

class SteadyClock final : public Clock {
 public:
  Duration Now() const override {
    return std::chrono::steady_clock::now().time_since_epoch();
  }
};

// The time that counts against agents. Its owner reads it at least every
// `tick`, so a much longer gap means that the referee, and perhaps the whole
// machine, was not running. Such a gap counts as nothing.
class FairClock {
 public:
  FairClock(const Clock& clock, Duration move_time)
      : clock_(clock),
        longest_gap_(std::clamp<Duration>(
            move_time > Duration::zero() ? move_time / 4 : Duration::max(),
            std::chrono::milliseconds(3), std::chrono::milliseconds(50))),
        real_(clock.Now()) {}

  Duration Read() {
    const Duration real = clock_.Now();
    if (real - real_ <= longest_gap_) fair_ += real - real_;
    real_ = real;
    return fair_;
  }

  // The time since the last reading counts as nothing, however short.
  void Skip() { real_ = clock_.Now(); }

  // The real time of the last reading.
  Duration real() const { return real_; }

  Duration tick() const {
    return std::min<Duration>(longest_gap_ / 3, std::chrono::milliseconds(5));
  }

 private:
  const Clock& clock_;
  Duration longest_gap_;
  Duration real_;
  Duration fair_{0};
};

}  // namespace unoref
