// Shares a worker's cores among its jobs, equally between users by the time
// that their jobs have lately used. It has no clock and no lock.

#pragma once

#include <map>
#include <string>

#include "referee/platform/threads/core_claim.h"
#include "referee/play/match/clock.h"
namespace unoref {

// A job gives a core back between two decisions. Only for a user who has used
// next to nothing is one paused in mid-decision, with its clock stopped, so
// that a small run never waits for a slow bot.
class CoreShares {
 public:
  enum class Kind : uint8_t { kMatches, kLadder, kSubmission };

  // The ladder's time counts this many times over.
  static constexpr double kLadderCost = 20;

  explicit CoreShares(int cores) : cores_(cores) {}

  // Returns the job's number. The ladder's have an owner of their own.
  // The job counts in units of `each` cores, which is what one of its bots may
  // use.
  int Join(const std::string& owner, Kind kind, int each = 1);
  void Leave(int job, Duration now);

  // As CoreClaim's, but it never waits.
  CoreClaim::Grant Renew(int job, int wanted, int busy, Duration now);

  // The cores that it has held since this was last called, times how long.
  Duration TakeUsed(int job, Duration now);

  int free() const { return cores_ - held_; }

 private:
  // Times that are doubles are seconds, and fade.
  struct Account {
    double used = 0;
    int jobs = 0;
    int due = 0;
  };
  struct Claim {
    Account* account;
    Kind kind;
    int each;
    // These are in cores, and are multiples of that.
    int wanted = 0;
    int held = 0;
    int due = 0;          // What it is to hold, once others give way.
    int paused_busy = 0;  // While it is paused, what it needs to go on.
    double used = 0;
    double paused = 0;
    Duration untaken{0};
    Duration waiting_since{0};
  };

  void CountTime(Duration now);
  void Divide(Duration now);
  static bool Before(const Claim& a, const Claim& b);
  static bool IsSmall(const Claim& claim);
  bool SmallRunWaits(Duration now) const;
  void Hold(Claim& claim, int cores);

  const int cores_;
  int held_ = 0;
  int next_job_ = 0;
  std::map<std::string, Account> accounts_;
  std::map<int, Claim> claims_;
  Duration counted_at_{0};
  Duration divided_at_{0};
};

}  // namespace unoref
