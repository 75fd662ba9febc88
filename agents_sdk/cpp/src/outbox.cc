#include "agents_sdk/cpp/src/outbox.h"

#include <utf8proc.h>

#include <string_view>
#include <utility>

namespace unoref::sdk {

Outbox::Outbox(std::function<bool(const agent::v1::PlayResponse&)> write,
               std::chrono::microseconds patience)
    : write_(std::move(write)),
      patience_(patience),
      watcher_([this] { Watch(); }) {}

Outbox::~Outbox() {
  {
    const MutexLock lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  watcher_.join();
}

void Outbox::Add(uint64_t id, Answer answer, bool last) {
  const MutexLock lock(mutex_);
  agent::v1::DecideResponse& response = *ready_.add_answers();
  response.set_id(id);
  FillResponse(std::move(answer), response);
  if (last) {
    Send();
  } else if (!std::exchange(watching_, true)) {
    wake_.notify_one();
  }
}

void Outbox::Watch() {
  const MutexLock lock(mutex_);
  while (!closing_) {
    while (!watching_ && !closing_) wake_.wait(mutex_);
    const bool were_waiting = !ready_.answers().empty();
    const int64_t sent_before = messages_sent_;
    wake_.wait_for(
        mutex_, patience_,
        [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return closing_; });
    if (messages_sent_ != sent_before) continue;
    if (were_waiting) Send();
    watching_ = were_waiting || !ready_.answers().empty();
  }
}

void Outbox::Send() {
  if (!write_(ready_)) broken_ = true;
  ready_.Clear();
  ++messages_sent_;
}

void FillResponse(Answer answer, agent::v1::DecideResponse& response) {
  *response.mutable_action() = std::move(answer.action);
  constexpr size_t kMaxNoteSize = 256;
  for (std::string_view rest = answer.note; !rest.empty();) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(
        reinterpret_cast<const uint8_t*>(rest.data()), std::ssize(rest), &code);
    const std::string_view character = size > 0 ? rest.substr(0, size) : "?";
    if (response.note().size() + character.size() > kMaxNoteSize) return;
    response.mutable_note()->append(character);
    rest.remove_prefix(character.size());
  }
}

}  // namespace unoref::sdk
