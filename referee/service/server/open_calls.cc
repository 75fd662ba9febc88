#include "referee/service/server/open_calls.h"

#include "absl/strings/str_cat.h"

namespace unoref {

OpenCalls::Ticket::~Ticket() {
  const MutexLock lock(calls_.mutex_);
  --calls_.total_;
  if (--calls_.counts_[key_] == 0) calls_.counts_.erase(key_);
}

bool OpenCalls::Ticket::Within(std::chrono::seconds patience,
                               absl::FunctionRef<bool()> exchange) {
  watch_.Expect(patience);
  const bool done = exchange();
  watch_.ExpectNothing();
  return done;
}

absl::Status OpenCalls::Ticket::status() const {
  return watch_.interrupted()
             ? absl::DeadlineExceededError("the caller fell silent")
             : absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<OpenCalls::Ticket>> OpenCalls::Open(
    const Caller& caller, const char* kind, int most,
    std::function<void()> cancel) {
  std::string key = absl::StrCat(caller.name, " ", kind);
  const MutexLock lock(mutex_);
  // Each of these may stand for a whole class.
  if (caller.administrator() || caller.name.empty()) most = kMaxCalls / 4;
  if (const auto found = counts_.find(key);
      found != counts_.end() && found->second >= most) {
    if (caller.name.empty())
      return absl::UnavailableError(absl::StrCat("there are too many ", kind));
    return absl::ResourceExhaustedError(
        absl::StrCat("a user may have ", most, " ", kind, " at once"));
  }
  if (total_ >= kMaxCalls * (caller.administrator() ? 7 : 6) / 8)
    return absl::UnavailableError("too many calls are under way; try again");
  ++total_;
  ++counts_[key];
  return std::make_unique<Ticket>(*this, std::move(key), std::move(cancel));
}

}  // namespace unoref
