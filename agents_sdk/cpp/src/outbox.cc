#include "agents_sdk/cpp/src/outbox.h"

#include <sys/timerfd.h>
#include <unistd.h>
#include <utf8proc.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

namespace unoref::sdk {

Outbox::Outbox(std::function<bool(const agent::v1::PlayResponse&)> write,
               std::chrono::microseconds patience)
    : write_(std::move(write)),
      patience_(patience),
      timer_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)) {
  if (timer_ < 0)
    throw std::system_error(errno, std::generic_category(), "timerfd_create");
  watcher_ = std::thread([this] { Watch(); });
}

Outbox::~Outbox() {
  {
    const MutexLock lock(mutex_);
    closing_ = true;
  }
  SetTimer(std::chrono::microseconds(1));
  watcher_.join();
  close(timer_);
}

void Outbox::Add(uint64_t id, Answer answer, bool last) {
  const MutexLock lock(mutex_);
  const bool first = ready_.answers().empty();
  agent::v1::DecideResponse& response = *ready_.add_answers();
  response.set_id(id);
  FillResponse(std::move(answer), response);
  if (first != last) SetTimer(first ? patience_ : std::chrono::microseconds(0));
  if (last) Send();
}

// Zero stops it.
void Outbox::SetTimer(std::chrono::microseconds from_now) const {
  const itimerspec when = {
      .it_interval = {},
      .it_value = {0, std::chrono::nanoseconds(from_now).count()}};
  timerfd_settime(timer_, 0, &when, nullptr);
}

void Outbox::Watch() {
  for (uint64_t expiries = 0;;) {
    if (read(timer_, &expiries, sizeof expiries) < 0) continue;
    const MutexLock lock(mutex_);
    if (closing_) return;
    if (!ready_.answers().empty()) Send();
  }
}

void Outbox::Send() {
  if (!write_(ready_)) broken_ = true;
  ready_.Clear();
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
