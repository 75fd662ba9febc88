#include "referee/play/match/agent_supervisor.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "referee/platform/system/invariant.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"

namespace unoref {
namespace {

using std::chrono::microseconds;
using std::chrono::seconds;

constexpr int kMaxTimeoutsInARow = 20;
constexpr int kMaxRestartsWithoutAnswer = 3;

// A bot may repeat itself, but not so much that reading it slows the run.
constexpr int kMaxJunk = 10'000;
constexpr int kJunkForgivenPerAnswer = 10;

// More than a simple bot takes, in any of the SDKs.
constexpr microseconds kQuickMessage(3000);
constexpr microseconds kQuickDecision(50);

Duration LongestAbsence(const Timing& timing) {
  return std::max<Duration>(timing.start_time, seconds(30));
}

std::string Text(Duration duration) {
  return FormatDuration(duration_cast<microseconds>(duration));
}

}  // namespace

uint64_t FirstId() {
  uint64_t id = 0;
  std::memcpy(&id, FreshSecret().data(), sizeof id);
  return (id >> 16) + 1;
}

AgentSupervisor::AgentSupervisor(int agent, const Setup& setup,
                                 const Timing& timing, uint64_t first_id,
                                 Network& network, FairClock& clock,
                                 Owner& owner)
    : agent_(agent),
      setup_(setup),
      timing_(timing),
      network_(network),
      clock_(clock),
      owner_(owner),
      queue_(first_id),
      next_match_id_(first_id) {}

void AgentSupervisor::Want() {
  INVARIANT(off());
  state_ = State::kIdle;
}

void AgentSupervisor::Stop() {
  INVARIANT(!starting() && !retired() && backlog() == 0);
  if (state_ == State::kUp && !batch_.empty()) SendBatch();
  state_ = State::kOff;
  queue_.Stop();
  network_.Dismiss(agent_);
}

void AgentSupervisor::Start() {
  INVARIANT(idle());
  state_ = State::kStarting;
  down_since_ = clock_.Read();
  network_.Connect(agent_, *this);
}

bool AgentSupervisor::busy(Duration now) const {
  // One that takes longer is likely to be waiting, and must not hold up the
  // rest.
  const bool coming_up =
      state_ == State::kStarting || state_ == State::kRestarting;
  return coming_up ? now - down_since_ < seconds(3) : queue_.asking();
}

void AgentSupervisor::AskFor(Ask ask, bool at_once) {
  INVARIANT(!retired());
  queue_.Add(ask);
  if (at_once) Fill();
}

void AgentSupervisor::TellEnding(Ask ask) {
  if (state_ != State::kUp) return;
  batch_.AddEnding(owner_.table(ask), ask.seat, owner_.cursor(ask));
  if (batch_.full()) SendBatch();
}

void AgentSupervisor::Flush() {
  Fill();
  // A message costs as much as dozens of decisions, so a batch goes on growing
  // while the agent has more than that to work on.
  const bool busy = queue_.unsettled() > 2 * batch_.decisions();
  if (state_ == State::kUp && !batch_.empty() && !busy) SendBatch();
}

void AgentSupervisor::Fill() {
  while (const std::optional<Ask> ask = queue_.OpenNext()) {
    batch_.AddDecision(queue_.next_id() - 1, owner_.table(*ask), ask->seat,
                       owner_.cursor(*ask));
    if (batch_.full()) SendBatch();
  }
}

void AgentSupervisor::SendBatch() {
  INVARIANT(state_ == State::kUp && batch_.bytes().size() <= kMaxMessageSize);

  network_.Send(agent_, batch_.bytes());
  const Duration now = clock_.Read();
  queue_.MarkSent(now);
  if (batch_.decisions() > 0) {
    asked_at_ = now;
    quick_until_ = now + kQuickMessage + batch_.decisions() * kQuickDecision;
  }
  network_.SetAsked(agent_, queue_.asking());
  batch_.Clear();
}

void AgentSupervisor::OnUp(int capacity) {
  state_ = State::kUp;

  junk_ = 0;
  warm_up_left_ = kWarmUpAnswers;
  warm_up_time_ = has_hung_ ? Duration::zero() : timing_.start_time;
  capacity_ = timing_.strict ? 1 : std::clamp(capacity, 1, kMaxCapacity);
  queue_.Start(capacity_);
  batch_.Reset(setup_, timing_);
}

void AgentSupervisor::OnAnswers(const wire::PlayResponse& response) {
  junk_ += std::max(response.answers_size(), 1);
  const Duration now = clock_.Read();
  if (queue_.stalled()) warm_up_time_ -= now - queue_.started();
  // Answers that come together share the time that they took.
  const Duration think = std::max<Duration>(
      (now - queue_.started()) / std::max(response.answers_size(), 1),
      microseconds(1));
  for (const wire::DecideResponse& answer : response.answers()) {
    const std::optional<Ask> ask = queue_.Answer(answer.id(), now);
    if (!ask) {
      ++dropped_;
      continue;
    }
    junk_ = std::max(junk_ - kJunkForgivenPerAnswer, 0);
    timeouts_in_a_row_ = 0;
    restarts_without_answer_ = 0;
    warm_up_left_ = std::max(warm_up_left_ - 1, 0);
    const Action action = FromWire(answer.action());
    Settle(*ask, action, think, answer.note());
    if (action.kind == Action::Kind::kUnreadable && !answer.note().empty() &&
        !std::exchange(has_failed_to_answer_, true)) {
      owner_.Notice({agent_, "gave no action",
                     std::string(Shortened(answer.note(), kMaxNoteSize))});
    }
  }
  network_.SetAsked(agent_, queue_.asking());
  if (junk_ > kMaxJunk) {
    OnDown({"sent a flood of answers to nothing", /*garbled=*/true});
  }
}

void AgentSupervisor::OnDown(const Loss& loss) {
  if (starting()) return Retire(loss.reason);
  if (queue_.timing()) {
    PenaliseOldest(
        loss.garbled ? Action::Kind::kUnreadable : Action::Kind::kTimeout,
        absl::StrCat("the agent ", loss.reason));
  }
  if (!retired()) Restart(loss.reason);
}

Duration AgentSupervisor::LongestSilence() const {
  return std::max<Duration>(
      {10 * timing_.move_time, seconds(2),
       warm_up_left_ > 0 ? warm_up_time_ : Duration::zero()});
}

Duration AgentSupervisor::deadline() const {
  const bool timed = timing_.move_time > Duration::zero();
  if (state_ == State::kStarting && timed) {
    return down_since_ + timing_.start_time;
  }
  if (state_ == State::kRestarting) {
    return down_since_ + LongestAbsence(timing_);
  }
  if (queue_.stalled()) return queue_.started() + LongestSilence();
  if (queue_.timing() && timed)
    return std::max(queue_.started() + timing_.move_time, extended_until_);
  return Duration::max();
}

void AgentSupervisor::Expire(Duration heard_until) {
  if (heard_until < deadline()) return;
  if (queue_.timing()) {
    const Duration due = queue_.started() + timing_.move_time +
                         network_.TimeWithoutCore(agent_, timing_.move_time);
    // A little at a time, since it stops once the bot has had its share.
    extended_until_ = std::min(due, heard_until + timing_.move_time / 20);
    if (heard_until < due) return;
  }
  if (network_.MachineAtFault(agent_)) return;
  if (state_ == State::kStarting) {
    Retire(absl::StrCat("was not serving after ", Text(timing_.start_time),
                        " (--start-time)"));
  } else if (state_ == State::kRestarting) {
    Retire(absl::StrCat("was unreachable for ", Text(LongestAbsence(timing_))));
  } else if (queue_.stalled()) {
    has_hung_ = has_hung_ || warm_up_left_ > 0;
    Restart(absl::StrCat("gave no answer for ", Text(LongestSilence())));
  } else {
    PenaliseOldest(Action::Kind::kTimeout, "");
  }
}

void AgentSupervisor::Settle(Ask ask, const Action& action, Duration think,
                             absl::string_view note) {
  Reply& reply = owner_.Settle(ask);
  reply.action = action;
  reply.think_micros =
      std::min<int64_t>(duration_cast<microseconds>(think).count(),
                        std::numeric_limits<uint32_t>::max());
  if (!note.empty()) reply.note = std::string(Shortened(note, kMaxNoteSize));
}

void AgentSupervisor::PenaliseOldest(Action::Kind kind,
                                     absl::string_view note) {
  const Duration waited = clock_.Read() - queue_.started();
  Settle(queue_.GiveUpOldest(), {.kind = kind}, waited, note);
  if (kind == Action::Kind::kTimeout &&
      ++timeouts_in_a_row_ == kMaxTimeoutsInARow) {
    Retire(absl::StrCat("had ", kMaxTimeoutsInARow, " timeouts in a row"));
  }
}

void AgentSupervisor::Restart(const std::string& reason) {
  if (restarts_without_answer_++ == kMaxRestartsWithoutAnswer) {
    return Retire(absl::StrCat(reason, ", after ", kMaxRestartsWithoutAnswer,
                               " restarts with no answer"));
  }
  OnNotice(reason + "; trying it again");
  state_ = State::kRestarting;
  down_since_ = clock_.Read();
  queue_.Stop();
  network_.Connect(agent_, *this);
}

void AgentSupervisor::Retire(const std::string& reason) {
  if (starting()) {
    start_failure_ = reason;
  } else {
    OnNotice(reason + "; it is retired");
  }
  state_ = State::kRetired;
  network_.Disconnect(agent_);
  for (const Ask ask : queue_.Drain()) {
    Settle(ask, {.kind = Action::Kind::kForfeit}, {}, "");
  }
}

}  // namespace unoref
