#include "referee/play/match/driver.h"

#include <algorithm>
#include <numeric>

#include "referee/platform/system/invariant.h"

namespace unoref {
namespace {

// With the wait for the disk, a crash loses at most a second of any match.
constexpr Duration kStoreInterval = std::chrono::milliseconds(800);
constexpr size_t kMaxUnstored = size_t{256} << 10;

constexpr int kPromptsPerClockReading = 16;
constexpr int kMinChosenConcurrency = 32;
constexpr int kMaxChosenConcurrency = 2048;

}  // namespace

Driver::Driver(const Setup& setup, const Settings& settings, const Clock& clock,
               Network* network, MatchSource& source)
    : settings_(settings),
      source_(source),
      agents_(setup, settings.entrants, settings.timing, clock, network, *this,
              settings.claim),
      clock_(agents_.clock()),
      stored_at_(clock_.real()) {}

bool Driver::Play() {
  if (agents_.cores() == 0) return true;
  clock_.Read();
  if (!throttle_) throttle_ = ChooseThrottle();
  throttle_->Tick(clock_.real());
  step_ends_ = clock_.real() + clock_.tick();
  out_of_time_ = false;
  while (!out_of_time_ && (!ready_.empty() || OpenTable())) {
    const int index = ready_.front();
    ready_.pop_front();
    if (ready_.size() > 2) {
      slots_[ready_[2]].table->PrefetchState();
      slots_[ready_[0]].table->PrefetchRecord();
      __builtin_prefetch(slots_[ready_[0]].cursors.data());
    }
    Advance(index);
  }
  agents_.Flush();
  if (clock_.real() - stored_at_ >= kStoreInterval) StoreAll();
  return out_of_time_ || free_slots_.size() < slots_.size();
}

Throttle Driver::ChooseThrottle() const {
  if (settings_.concurrency > 0) {
    return {settings_.concurrency, settings_.concurrency};
  }
  return {std::max(4 * agents_.size(), kMinChosenConcurrency),
          std::clamp(2 * agents_.capacity(), 1, kMaxChosenConcurrency)};
}

bool Driver::OpenTable() {
  if (std::ssize(slots_) - std::ssize(free_slots_) >=
      throttle_->concurrency()) {
    return false;
  }
  std::unique_ptr<Table> table = source_.NextTable();
  if (!table) return false;
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<int>(slots_.size()));
    slots_.emplace_back();
  }
  ready_.push_back(free_slots_.back());
  free_slots_.pop_back();
  Slot& slot = slots_[ready_.back()];
  INVARIANT(!slot.table && slot.asked.empty());
  for (const Seat seat : AllSeats(table->match().seats())) {
    auto* supervisor = agents_.supervisor(table->fixture().agents[seat]);
    if (supervisor) slot.cursors[seat] = {.match_id = supervisor->NewMatchId()};
    const auto earlier = table->think_micros(seat);
    slot.think_micros[seat] =
        std::accumulate(earlier.begin(), earlier.end(), int64_t{0});
  }
  slot.note_bytes = {};
  slot.table = std::move(table);
  return true;
}

// Plays until the match waits for an agent or ends, or the step is out of time.
void Driver::Advance(int index) {
  Slot& slot = slots_[index];
  INVARIANT(slot.table && slot.awaited.empty());
  while (slot.awaited.empty()) {
    ApplyReplies(index);
    if (slot.table->match().asked().empty()) EndRound(index);
    if (!slot.table) return;
    if (slot.table->unstored_size() > kMaxUnstored) Store(*slot.table);
    if (OutOfTime()) return ready_.push_back(index);
    AskSeats(index);
  }
}

void Driver::AskSeats(int index) {
  Slot& slot = slots_[index];
  const Table& table = *slot.table;
  slot.asked = table.match().asked();
  for (const Seat seat : slot.asked) {
    const int agent = table.fixture().agents[seat];
    Reply& reply = slot.replies[seat];
    reply.think_micros = 0;
    reply.note.clear();
    if (table.match().forfeited().contains(seat)) {
      reply.action = table.StandIn(seat);
    } else if (const BuiltinBot bot = agents_.bot(agent)) {
      reply.action = bot(table.match().round().view(seat), table.seed(seat));
    } else if (agents_.supervisor(agent)->retired()) {
      reply.action = {.kind = Action::Kind::kForfeit};
    } else if (PastMatchTime(slot, seat)) {
      reply.action = {.kind = Action::Kind::kTimeout};
    } else {
      slot.awaited.insert(seat);
      agents_.AskFor(agent, {index, seat});
    }
  }
}

// In seat order, whatever order they came in, so that speed decides nothing.
void Driver::ApplyReplies(int index) {
  Slot& slot = slots_[index];
  for (const Seat seat : std::exchange(slot.asked, {})) {
    Reply& reply = slot.replies[seat];
    if (settings_.timing.match_time > Duration::zero() &&
        reply.think_micros > 0) {
      slot.think_micros[seat] += reply.think_micros;
      if (PastMatchTime(slot, seat)) {
        reply.action = {.kind = Action::Kind::kTimeout};
        reply.note = "its time for the match is used up (--match-time)";
      }
    }
    slot.note_bytes[seat] += reply.note.size();
    if (slot.note_bytes[seat] > settings_.max_note_bytes) reply.note.clear();
    slot.table->Apply({{seat, reply.action}, reply.think_micros, reply.note});
  }
}

void Driver::EndRound(int index) {
  std::unique_ptr<Table>& table = slots_[index].table;
  const Match& match = table->match();
  for (const Seat seat : AllSeats(match.seats())) {
    auto* supervisor = agents_.supervisor(table->fixture().agents[seat]);
    if (supervisor && (match.over() || !match.forfeited().contains(seat))) {
      supervisor->TellEnding({index, seat});
    }
  }
  if (!match.over()) return table->Deal();
  const int number = table->fixture().match;
  const std::string frame = table->TakeFrame();
  source_.Store(number, frame, table->TakeResult());
  table.reset();
  free_slots_.push_back(index);
}

void Driver::Store(Table& table) {
  source_.Store(table.fixture().match, table.TakeFrame(), std::nullopt);
}

void Driver::StoreAll() {
  stored_at_ = clock_.real();
  for (const Slot& slot : slots_) {
    if (slot.table && !slot.table->unstored_inputs().empty()) {
      Store(*slot.table);
    }
  }
}

bool Driver::OutOfTime() {
  if (++prompts_ < kPromptsPerClockReading) return false;
  prompts_ = 0;
  clock_.Read();
  out_of_time_ = clock_.real() >= step_ends_;
  return out_of_time_;
}

bool Driver::PastMatchTime(const Slot& slot, Seat seat) const {
  const Duration limit = settings_.timing.match_time;
  return limit > Duration::zero() &&
         std::chrono::microseconds(slot.think_micros[seat]) > limit;
}

Reply& Driver::Settle(Ask ask) {
  Slot& slot = slots_[ask.table];
  INVARIANT(slot.awaited.contains(ask.seat));
  throttle_->CountAnswer();
  slot.awaited.erase(ask.seat);
  if (slot.awaited.empty()) ready_.push_back(ask.table);
  return slot.replies[ask.seat];
}

}  // namespace unoref
