#include "referee/play/tournament/tally.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace unoref {
namespace {

// A bucket holds the times that share their six highest bits.
constexpr int kPerDoubling = 32;
constexpr int kBuckets = 28 * kPerDoubling;

int BucketOf(uint32_t micros) {
  const int shift = std::max(static_cast<int>(std::bit_width(micros)) - 6, 0);
  return shift * kPerDoubling + static_cast<int>(micros >> shift);
}

int64_t MiddleOf(int bucket) {
  const int shift = std::max(bucket / kPerDoubling - 1, 0);
  return (int64_t{2} * (bucket - shift * kPerDoubling) + 1) << shift >> 1;
}

}  // namespace

void Tally::Add(const MatchResult& result, Seat seat) {
  const SeatResult& own = result.seats[seat];
  const auto firsts = std::ranges::count(result.seats, 1, &SeatResult::rank);
  ++matches;
  wins += own.rank == 1 && firsts == 1 ? 1 : 0;
  illegal += own.illegal;
  timeouts += own.timeouts;
  missed_uno += own.missed_uno;
  forfeits += own.forfeited ? 1 : 0;
  retired = retired || own.retired;
  if (own.think_micros.empty()) return;
  think_buckets_.resize(kBuckets);
  for (const uint32_t micros : own.think_micros) {
    ++think_buckets_[BucketOf(micros)];
  }
  timed_ += std::ssize(own.think_micros);
}

std::chrono::microseconds Tally::Think(double fraction) const {
  auto wanted =
      static_cast<int64_t>(std::ceil(fraction * static_cast<double>(timed_)));
  for (int bucket = 0; bucket < std::ssize(think_buckets_); ++bucket) {
    wanted -= think_buckets_[bucket];
    if (wanted <= 0) return std::chrono::microseconds(MiddleOf(bucket));
  }
  return {};
}

}  // namespace unoref
