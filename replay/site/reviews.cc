#include "replay/site/reviews.h"

#include "referee/platform/status.h"
#include "replay/audit/match_replay.h"
#include "replay/review/round_review.h"

namespace unoref {
namespace {

// Each review holds one of the HTTP server's threads, even while it waits.
constexpr size_t kMostReviews = 64;
constexpr size_t kMostReviewsOfAUser = 4;
constexpr size_t kMostReviewsWithNoToken = 16;
constexpr size_t kMostCachedBytes = size_t{32} << 20;

// Lets a review see each step, to the end of its round, only when it has a
// core.
class PacedReview final : public TableObserver {
 public:
  PacedReview(RoundReview& review, int round, Reviews::AwaitCore await_core)
      : review_(review), round_(round), await_core_(std::move(await_core)) {}

  void OnInput(const Table& table, const Input& input) override {
    if (await_core_ && status_.ok()) status_ = await_core_();
    if (status_.ok()) review_.OnInput(table, input);
  }
  void OnEvent(const Table& table, const Event& event) override {
    if (status_.ok()) review_.OnEvent(table, event);
  }
  void OnRoundEnd(const Table& table) override {
    if (status_.ok()) review_.OnRoundEnd(table);
    // The rest of the replay needs no core of its own.
    if (table.match().round().number() == round_) await_core_ = nullptr;
  }

  const absl::Status& status() const { return status_; }

 private:
  RoundReview& review_;
  const int round_;
  Reviews::AwaitCore await_core_;
  absl::Status status_;
};

absl::StatusOr<std::string> ReviewOneRound(const Folder& folder,
                                           const Plan& plan,
                                           const Reviews::Request& request,
                                           Reviews::AwaitCore await_core) {
  absl::StatusOr<std::string> found = absl::NotFoundError(
      absl::StrCat("the match has no round ", request.round));
  RoundReview review(
      request.viewpoint, request.round, request.round,
      [&](int /*round*/, const Json& json) { found = Dump(json); });
  PacedReview paced(review, request.round, std::move(await_core));
  ASSIGN_OR_RETURN(const auto table,
                   ReplayMatch(folder, plan, request.match, &paced));
  RETURN_IF_ERROR(paced.status());
  const int seats = table->match().seats();
  if (request.viewpoint.seat() >= seats)
    return BadInput("seat: this match has seats 0 to ", seats - 1);
  return found;
}

}  // namespace

absl::StatusOr<std::string> Reviews::Get(TournamentReader& reader,
                                         const Request& request) {
  ASSIGN_OR_RETURN(const auto folder, reader.FolderOf(request.match));
  const std::string key =
      absl::StrCat(request.tournament, " ", request.match, " ", request.round,
                   " ", request.viewpoint.seat().value_or(kNoSeat));
  {
    const MutexLock lock(mutex_);
    if (const auto found = cache_.find(key); found != cache_.end())
      return found->second;
  }
  RETURN_IF_ERROR(Begin(request.user));
  absl::StatusOr<std::string> json =
      ReviewOneRound(*folder, reader.plan(), request,
                     claim_core_ ? claim_core_(request.user) : nullptr);
  End(request.user);
  if (json.ok()) Keep(key, *json);
  return json;
}

absl::Status Reviews::Begin(const std::string& user) {
  const MutexLock lock(mutex_);
  if (!user.empty() && users_.count(user) >= kMostReviewsOfAUser) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a user may have ", kMostReviewsOfAUser, " reviews under way at once"));
  }
  if (users_.count(user) >= kMostReviewsWithNoToken ||
      users_.size() >= kMostReviews) {
    return absl::ResourceExhaustedError(
        "too many reviews are under way; try again in a moment");
  }
  users_.insert(user);
  return absl::OkStatus();
}

void Reviews::End(const std::string& user) {
  const MutexLock lock(mutex_);
  users_.erase(users_.find(user));
}

void Reviews::Keep(const std::string& key, const std::string& json) {
  const MutexLock lock(mutex_);
  if (!cache_.emplace(key, json).second) return;
  oldest_first_.push_back(key);
  for (cached_bytes_ += json.size(); cached_bytes_ > kMostCachedBytes;
       oldest_first_.pop_front())
    cached_bytes_ -= cache_.extract(oldest_first_.front()).mapped().size();
}

}  // namespace unoref
