#pragma once

#include <cstring>
#include <map>
#include <vector>

#include "referee/platform/threads/mutex.h"
#include "referee/play/log/folder.h"
#include "replay/results/match_list.h"

namespace unoref {

// Enough of each finished match to search by, in two bytes a seat. It may be
// used from any threads at once.
class MatchIndex {
 public:
  explicit MatchIndex(int seats) : seats_(seats) {}

  void Add(const MatchResult& result) {
    const MutexLock lock(mutex_);
    std::vector<SeatTag>& tags = tags_[SegmentOf(result.fixture.match)];
    tags.resize(size_t{kMatchesPerSegment} * seats_);
    for (Seat seat = 0; seat < seats_; ++seat) {
      tags[Place(result.fixture.match) + seat] = SeatTag::Of(result, seat);
    }
  }

  bool HasAll(int first, int last) const {
    const MutexLock lock(mutex_);
    while (first <= last && !Find(first).empty()) ++first;
    return first > last;
  }

  // Whether any of these matches may fit the filter, or is not known yet.
  bool MayHave(const MatchFilter& filter, int first, int last) const {
    const MutexLock lock(mutex_);
    for (; first <= last; ++first) {
      const absl::Span<const SeatTag> seats = Find(first);
      if (seats.empty() || filter.MayAdmit(seats)) return true;
    }
    return false;
  }

  // By segment, in a form that only this same program may restore.
  std::map<int, std::vector<uint8_t>> Save() const {
    const MutexLock lock(mutex_);
    std::map<int, std::vector<uint8_t>> saved;
    for (const auto& [segment, tags] : tags_) {
      saved[segment].resize(tags.size() * sizeof(SeatTag));
      std::memcpy(saved[segment].data(), tags.data(), saved[segment].size());
    }
    return saved;
  }

  void Restore(int segment, const std::vector<uint8_t>& saved) {
    const MutexLock lock(mutex_);
    tags_[segment].resize(saved.size() / sizeof(SeatTag));
    std::memcpy(tags_[segment].data(), saved.data(), saved.size());
  }

 private:
  size_t Place(int match) const {
    return (match - 1) % kMatchesPerSegment * seats_;
  }

  absl::Span<const SeatTag> Find(int match) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const auto found = tags_.find(SegmentOf(match));
    if (found == tags_.end() || !found->second[Place(match)].known) return {};
    return absl::MakeSpan(found->second).subspan(Place(match), seats_);
  }

  const int seats_;
  mutable Mutex mutex_;
  std::map<int, std::vector<SeatTag>> tags_
      ABSL_GUARDED_BY(mutex_);  // By segment.
};

}  // namespace unoref
