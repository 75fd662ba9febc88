#include "referee/play/tournament/run.h"

#include <algorithm>
#include <utility>

#include "referee/platform/status.h"
#include "referee/platform/system/invariant.h"
#include "referee/play/log/segment.h"

namespace unoref {
namespace {

// No match begins while this much is waiting for a slow disk.
constexpr size_t kMaxUnwritten = size_t{32} << 20;

}  // namespace

Run::Run(Folder& folder, RunState& state)
    : folder_(folder), state_(state), queue_(*state.tournament) {
  for (std::unique_ptr<Table>& table : std::exchange(state.unfinished, {})) {
    resumed_.push_back(table->fixture().match);
    upcoming_.push_back(table->fixture());
    unfinished_[resumed_.back()] = std::move(table);
  }
  Schedule(0);
}

bool Run::CanBegin() const {
  return frames_size_ < kMaxUnwritten && !upcoming_.empty();
}

std::unique_ptr<Table> Run::NextTable() {
  MutexLock lock(mutex_);
  if (!CanBegin()) return nullptr;
  ++in_play_;
  ++uncounted_;
  const Fixture fixture = upcoming_.front();
  upcoming_.pop_front();
  lock.Unlock();
  return MakeTable(fixture);
}

std::vector<Fixture> Run::TakeAll(bool once_all_are_counted) {
  const MutexLock lock(mutex_);
  if (upcoming_.empty() || (once_all_are_counted && uncounted_ > 0)) return {};
  in_play_ += static_cast<int>(upcoming_.size());
  uncounted_ += static_cast<int>(upcoming_.size());
  const std::deque<Fixture> taken = std::exchange(upcoming_, {});
  return {taken.begin(), taken.end()};
}

std::unique_ptr<Table> Run::Begin(const Fixture& fixture) {
  if (const MutexLock lock(mutex_); frames_size_ >= kMaxUnwritten)
    return nullptr;
  return MakeTable(fixture);
}

std::unique_ptr<Table> Run::MakeTable(const Fixture& fixture) {
  if (!std::ranges::binary_search(resumed_, fixture.match))
    return std::make_unique<Table>(state_.plan->setup, fixture);
  const MutexLock lock(mutex_);
  return std::move(unfinished_.extract(fixture.match).mapped());
}

void Run::Store(int match, absl::string_view frame,
                std::optional<MatchResult> result) {
  const MutexLock lock(mutex_);
  frames_[SegmentOf(match)].append(frame.data(), frame.size());
  frames_size_ += frame.size();
  if (!result) return;
  INVARIANT(in_play_ > 0 && result->fixture.match == match);
  results_.push_back(*std::move(result));
  if (--in_play_ == 0 && !CanBegin()) changed_.notify_all();
}

void Run::Notice(AgentNotice notice) {
  const MutexLock lock(mutex_);
  notices_.push_back(std::move(notice));
}

std::vector<AgentNotice> Run::TakeNotices() {
  const MutexLock lock(mutex_);
  return std::exchange(notices_, {});
}

void Run::AwaitMatch() {
  const MutexLock lock(mutex_);
  while (!CanBegin() && !stopped_) changed_.wait(mutex_);
}

void Run::Stop() {
  const MutexLock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

void Run::AwaitCommit(Duration longest) {
  const MutexLock lock(mutex_);
  changed_.wait_for(mutex_, longest,
                    [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
                      return in_play_ == 0 && !CanBegin() && !results_.empty();
                    });
}

absl::Status Run::Commit() {
  MutexLock lock(mutex_);
  const std::map<int, std::string> frames = std::exchange(frames_, {});
  std::vector<MatchResult> results = std::exchange(results_, {});
  frames_size_ = 0;
  lock.Unlock();

  for (const auto& [segment, bytes] : frames) {
    RETURN_IF_ERROR(folder_.Append(SegmentName(segment), bytes));
  }
  for (MatchResult& result : results) {
    state_.tournament->Record(std::move(result));
  }
  Schedule(static_cast<int>(results.size()));
  return absl::OkStatus();
}

// Offers the drivers every match that may begin now.
void Run::Schedule(int counted) {
  std::vector<Fixture> fixtures;
  for (std::vector<Fixture> next;
       !(next = queue_.Take(kMaxMatchesAhead)).empty();) {
    for (const Fixture& fixture : next) {
      if (!std::ranges::binary_search(resumed_, fixture.match))
        fixtures.push_back(fixture);
    }
  }
  const MutexLock lock(mutex_);
  uncounted_ -= counted;
  upcoming_.insert(upcoming_.end(), fixtures.begin(), fixtures.end());
  changed_.notify_all();
}

absl::Status Run::Close(std::chrono::microseconds played) {
  INVARIANT(!state_.file.matches_hash());
  RETURN_IF_ERROR(Commit());
  RETURN_IF_ERROR(state_.file.RecordTime(folder_, played));
  const Tournament& tournament = *state_.tournament;
  if (!tournament.complete()) return absl::OkStatus();
  if (tournament.matches() < tournament.size()) {
    RETURN_IF_ERROR(DropMatchesAfter(folder_, tournament.matches()));
  }
  return state_.file.RecordEnd(folder_, tournament.matches_hash());
}

}  // namespace unoref
