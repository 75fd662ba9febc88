#include "referee/service/shares/core_shares.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "referee/platform/system/invariant.h"

namespace unoref {

namespace {

// These are all in seconds.
constexpr double kHalfLife = 10;
// What a core is reckoned to add to its user's time, and what keeping one
// saves. So equals split the cores, or take turns of about a second.
constexpr double kCostOfACore = 1;
constexpr double kCostOfAChange = 0.5;
// Below this, a user's matches may have others paused.
constexpr double kSmallUse = 2;
// A job that has lately been paused for this long is left alone.
constexpr double kMaxPaused = 4;

constexpr Duration kDivisionInterval = std::chrono::milliseconds(5);
// Most bots answer sooner, and then need no pause.
constexpr Duration kWaitBeforePause = std::chrono::milliseconds(3);

}  // namespace

int CoreShares::Join(const std::string& owner, Kind kind, int each) {
  std::erase_if(accounts_, [](const auto& entry) {
    return entry.second.jobs == 0 && entry.second.used < 1e-3;
  });
  ++accounts_[owner].jobs;
  claims_.emplace(next_job_,
                  Claim{&accounts_[owner], kind, std::clamp(each, 1, cores_)});
  return next_job_++;
}

void CoreShares::Leave(int job, Duration now) {
  Renew(job, 0, 0, now);
  --claims_.extract(job).mapped().account->jobs;
}

CoreClaim::Grant CoreShares::Renew(int job, int wanted, int busy,
                                   Duration now) {
  Claim& claim = claims_.at(job);
  // A bot that restarts takes a core without asking.
  busy = std::min(busy * claim.each, claim.held);
  if (wanted == 0) claim.paused_busy = 0;
  if (claim.wanted == 0 || claim.held > 0) claim.waiting_since = now;
  wanted = std::min(wanted, cores_ / claim.each) * claim.each;
  if (std::exchange(claim.wanted, wanted) != wanted ||
      now - divided_at_ >= kDivisionInterval)
    Divide(now);
  const int granted =
      std::min(claim.due, claim.held + free() / claim.each * claim.each);
  if (claim.paused_busy > granted) return {.pause = true};
  claim.paused_busy = 0;
  if (busy > granted && claim.paused < kMaxPaused && SmallRunWaits(now)) {
    claim.paused_busy = busy;
    Hold(claim, 0);
    Divide(now);
    return {.pause = true};
  }
  Hold(claim, std::max(granted, busy));
  return {.cores = granted / claim.each};
}

Duration CoreShares::TakeUsed(int job, Duration now) {
  CountTime(now);
  return std::exchange(claims_.at(job).untaken, {});
}

void CoreShares::CountTime(Duration now) {
  const Duration passed = now - std::exchange(counted_at_, now);
  const double seconds = std::chrono::duration<double>(passed).count();
  const double fading = std::exp2(-seconds / kHalfLife);
  for (auto& [owner, account] : accounts_) account.used *= fading;
  for (auto& [job, claim] : claims_) {
    claim.account->used += claim.held * seconds;
    claim.used = claim.used * fading + claim.held * seconds;
    claim.paused =
        claim.paused * fading + (claim.paused_busy > 0 ? seconds : 0);
    claim.untaken += claim.held * passed;
  }
}

// Each core in turn is due to the job that most deserves one more.
void CoreShares::Divide(Duration now) {
  CountTime(now);
  divided_at_ = now;
  for (auto& [owner, account] : accounts_) account.due = 0;
  bool matches_wait = false;
  for (auto& [job, claim] : claims_) {
    claim.due = 0;
    matches_wait =
        matches_wait || (claim.kind == Kind::kMatches && claim.wanted > 0);
  }
  // A rush of new users' submissions must not stop the tournaments.
  int for_submissions = matches_wait ? std::max(cores_ / 2, 1) : cores_;
  for (int left = cores_; left > 0;) {
    Claim* best = nullptr;
    for (auto& [job, claim] : claims_) {
      if (claim.due >= std::max(claim.wanted, claim.paused_busy) ||
          claim.each > left ||
          (claim.kind == Kind::kSubmission && for_submissions <= 0))
        continue;
      if (best == nullptr || Before(claim, *best)) best = &claim;
    }
    if (best == nullptr) return;
    left -= best->each;
    best->due += best->each;
    best->account->due += best->each;
    if (best->kind == Kind::kSubmission) for_submissions -= best->each;
  }
}

// Whether `a` deserves its next core more than `b`.
bool CoreShares::Before(const Claim& a, const Claim& b) {
  // Between two jobs of one user, it goes by their own time.
  const bool same_user = a.account == b.account;
  const auto rank = [&](const Claim& claim) {
    const bool paused = claim.due < claim.paused_busy;
    const bool small = IsSmall(claim) && claim.account->due == 0;
    const int urgency = paused  ? (claim.paused >= kMaxPaused ? 0 : 2)
                        : small ? 1
                                : 3;
    const double used =
        same_user ? claim.used + claim.due * kCostOfACore
                  : claim.account->used + claim.account->due * kCostOfACore;
    const bool dear = claim.kind == Kind::kLadder && !same_user;
    return std::pair(urgency,
                     (dear ? kLadderCost * used + kSmallUse : used) +
                         (claim.due < claim.held ? 0 : kCostOfAChange));
  };
  return rank(a) < rank(b);
}

bool CoreShares::IsSmall(const Claim& claim) {
  return claim.kind == Kind::kMatches && claim.account->used < kSmallUse;
}

bool CoreShares::SmallRunWaits(Duration now) const {
  return std::ranges::any_of(claims_, [&](const auto& entry) {
    const Claim& claim = entry.second;
    return IsSmall(claim) && claim.due > 0 && claim.held == 0 &&
           free() < claim.each && claim.paused_busy == 0 &&
           now - claim.waiting_since >= kWaitBeforePause;
  });
}

void CoreShares::Hold(Claim& claim, int cores) {
  held_ += cores - std::exchange(claim.held, cores);
  INVARIANT(0 <= held_ && held_ <= cores_);
}

}  // namespace unoref
