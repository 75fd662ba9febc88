#include "referee/tournament/run.h"

#include <algorithm>
#include <utility>

#include "referee/log/segment.h"
#include "referee/status.h"

namespace unoref {
namespace {

// No match begins while this much is waiting for a slow disk.
constexpr size_t kMaxUnwritten = size_t{32} << 20;

}  // namespace

Run::Run(Folder& folder, RunState& state) : folder_(folder), state_(state) {
  for (std::unique_ptr<Table>& table : std::exchange(state.unfinished, {})) {
    resumed_.push_back(table->fixture().match);
    unfinished_.push_back(std::move(table));
  }
  Schedule();
}

bool Run::CanBegin() const {
  return frames_size_ < kMaxUnwritten &&
         !(unfinished_.empty() && upcoming_.empty());
}

std::unique_ptr<Table> Run::NextTable() {
  std::unique_lock lock(mutex_);
  if (!CanBegin()) return nullptr;
  ++in_play_;
  if (!unfinished_.empty()) {
    std::unique_ptr<Table> table = std::move(unfinished_.front());
    unfinished_.pop_front();
    return table;
  }
  const Fixture fixture = upcoming_.front();
  upcoming_.pop_front();
  lock.unlock();
  return std::make_unique<Table>(state_.plan->setup, fixture);
}

void Run::Store(int match, absl::string_view frame,
                std::optional<MatchResult> result) {
  const std::scoped_lock lock(mutex_);
  frames_[SegmentOf(match)].append(frame.data(), frame.size());
  frames_size_ += frame.size();
  if (!result) return;
  results_.push_back(*std::move(result));
  if (--in_play_ == 0 && !CanBegin()) changed_.notify_all();
}

void Run::Notice(AgentNotice notice) {
  const std::scoped_lock lock(mutex_);
  notices_.push_back(std::move(notice));
}

std::vector<AgentNotice> Run::TakeNotices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

void Run::AwaitMatch() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return CanBegin() || stopped_; });
}

void Run::Stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

void Run::AwaitCommit(Duration longest) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, longest, [&] {
    return in_play_ == 0 && !CanBegin() && !results_.empty();
  });
}

absl::Status Run::Commit() {
  std::unique_lock lock(mutex_);
  const std::map<int, std::string> frames = std::exchange(frames_, {});
  std::vector<MatchResult> results = std::exchange(results_, {});
  frames_size_ = 0;
  lock.unlock();

  for (const auto& [segment, bytes] : frames) {
    RETURN_IF_ERROR(folder_.Append(SegmentName(segment), bytes));
  }
  for (MatchResult& result : results) {
    state_.tournament->Record(std::move(result));
  }
  Schedule();
  return absl::OkStatus();
}

// Offers the drivers every match that may begin now.
void Run::Schedule() {
  const Tournament& tournament = *state_.tournament;
  // What a comparison plays beyond its verdict is wasted.
  const int ahead = tournament.test() ? std::clamp(tournament.frontier(), 256,
                                                   kMaxMatchesAhead)
                                      : kMaxMatchesAhead;
  const int end = std::min(tournament.size(), tournament.frontier() + ahead);
  std::vector<Fixture> fixtures;
  next_position_ = std::max(next_position_, tournament.frontier());
  for (; next_position_ < end; ++next_position_) {
    const int match = tournament.MatchAt(next_position_);
    const std::optional<Fixture> fixture = tournament.FixtureOf(match);
    if (!fixture) break;
    if (!tournament.Recorded(next_position_) &&
        !std::ranges::binary_search(resumed_, match)) {
      fixtures.push_back(*fixture);
    }
  }
  const std::scoped_lock lock(mutex_);
  upcoming_.insert(upcoming_.end(), fixtures.begin(), fixtures.end());
  changed_.notify_all();
}

absl::Status Run::Close(std::chrono::microseconds played) {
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
