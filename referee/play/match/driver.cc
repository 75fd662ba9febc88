#include "referee/play/match/driver.h"

#include <algorithm>
#include <numeric>

#include "referee/platform/system/invariant.h"
#include "referee/play/match/person.h"

namespace unoref {
namespace {

// With the wait for the disk, a crash loses at most a second of any match.
constexpr Duration kStoreInterval = std::chrono::milliseconds(700);
constexpr Duration kLookInterval = std::chrono::milliseconds(100);
constexpr size_t kMaxUnstored = size_t{256} << 10;

constexpr int kPromptsPerClockReading = 16;
constexpr int kMinChosenConcurrency = 32;
// Enough for a few agents' batches to be full. A large field takes more, at a
// price in misses of the cache.
constexpr int kFullConcurrency = 2048;
constexpr int kConcurrencyPerAgent = 128;

}  // namespace

Driver::Driver(const Setup& setup, const Settings& settings, const Clock& clock,
               Network* network, MatchSource& source)
    : settings_(settings),
      source_(source),
      agents_(setup, settings.agents, clock, network, *this),
      clock_(agents_.clock()),
      passed_(settings.handover != nullptr
                  ? settings.handover->network_drivers() + 1
                  : 0),
      open_(settings.handover != nullptr ? settings.handover->open()
                                         : own_open_),
      looked_at_(clock_.real()) {}

bool Driver::Play() {
  if (agents_.cores() == 0) return true;
  if (person_asked_) HearPerson();
  clock_.Read();
  throttle_.Tick(clock_.real());
  step_ends_ = clock_.real() + clock_.tick();
  out_of_time_ = false;
  // One with no network takes a table at a time, and leaves the rest to its
  // like.
  Receive(agents_.network() != nullptr ? kMaxConcurrency
          : ready_.empty()             ? 1
                                       : 0);
  const bool had_work = !ready_.empty();
  const int concurrency = Concurrency();
  while (!out_of_time_ && (!ready_.empty() ||
                           (open_ < concurrency && BeginMatch(concurrency)))) {
    const int index = ready_.front();
    ready_.pop_front();
    if (ready_.size() > 2) {
      slots_[ready_[2]].table->PrefetchState();
      slots_[ready_[0]].table->PrefetchRecord();
      __builtin_prefetch(slots_[ready_[0]].cursors.data());
    }
    Advance(index);
  }
  for (int driver = 0; driver < std::ssize(passed_); ++driver)
    settings_.handover->Give(driver, passed_[driver]);
  agents_.Flush();
  if (clock_.real() - looked_at_ >= kLookInterval)
    StoreOlderThan(kStoreInterval);
  const bool searches =
      settings_.handover != nullptr && agents_.network() == nullptr;
  return out_of_time_ || (searches ? had_work : open_ > 0);
}

void Driver::Finish() {
  Receive(kMaxConcurrency);
  StoreOlderThan(Duration::min());
}

int Driver::Concurrency() const {
  const Handover* handover = settings_.handover;
  if (handover != nullptr && agents_.network() == nullptr) return 0;
  if (settings_.concurrency > 0) return settings_.concurrency;
  const int agents = static_cast<int>(agents_.active().size());
  const int own = throttle_.Concurrency(
      std::max(4 * agents, kMinChosenConcurrency),
      std::clamp(2 * agents_.capacity(), 1,
                 std::max(kConcurrencyPerAgent * agents, kFullConcurrency)));
  return std::min(handover == nullptr ? own
                                      : own * handover->network_drivers() +
                                            4 * handover->search_drivers(),
                  kMaxConcurrency);
}

void Driver::Receive(size_t most) {
  if (settings_.handover == nullptr) return;
  settings_.handover->Take(settings_.agents.driver, most, received_);
  for (OpenTable& open : received_) Add(std::move(open));
  received_.clear();
}

bool Driver::BeginMatch(int concurrency) {
  OpenTable open = {};
  if (open_++ < concurrency) open.table = source_.NextTable();
  if (!open.table) {
    --open_;
    return false;
  }
  for (const Seat seat : AllSeats(open.table->match().seats())) {
    const auto earlier = open.table->think_micros(seat);
    open.think_micros[seat] =
        std::accumulate(earlier.begin(), earlier.end(), int64_t{0});
  }
  open.stored_at = clock_.real();
  Add(std::move(open));
  return true;
}

void Driver::Add(OpenTable open) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<int>(slots_.size()));
    slots_.emplace_back();
  }
  ready_.push_back(free_slots_.back());
  free_slots_.pop_back();
  INVARIANT(!slots_[ready_.back()].table);
  slots_[ready_.back()] = std::move(open);
}

// Plays until the match waits for an agent, needs another driver or ends, or
// the step is out of time.
void Driver::Advance(int index) {
  OpenTable& slot = slots_[index];
  INVARIANT(slot.table && slot.awaited.empty());
  while (slot.awaited.empty()) {
    if (slot.unasked.empty()) {
      ApplyReplies(index);
      if (slot.table->match().asked().empty() && !EndRound(index)) return;
      if (settings_.person != nullptr ||
          slot.table->unstored_size() > kMaxUnstored)
        Store(slot);
      if (OutOfTime()) return ready_.push_back(index);
      slot.unasked = slot.asked = slot.table->match().asked();
    }
    AskSeats(index);
    if (slot.awaited.empty() && !slot.unasked.empty())
      return Pass(index, slot.unasked.first());
  }
}

void Driver::AskSeats(int index) {
  OpenTable& slot = slots_[index];
  const Table& table = *slot.table;
  for (const Seat seat : std::exchange(slot.unasked, {})) {
    const int agent = table.fixture().agents[seat];
    Reply& reply = slot.replies[seat];
    reply.think_micros = 0;
    reply.note.clear();
    if (table.match().forfeited().contains(seat)) {
      reply.action = table.StandIn(seat);
    } else if (!agents_.Has(agent)) {
      slot.unasked.insert(seat);
    } else if (settings_.person != nullptr && agent == Person::kAgent &&
               Person::IsAsked(table.match().round().view(seat))) {
      slot.awaited.insert(seat);
      person_asked_ = {index, seat};
    } else if (const BuiltinBot bot = agents_.bot(agent)) {
      reply.action = bot(table.match().round().view(seat), table.seed(seat));
    } else if (SupervisorOf(slot, seat).retired()) {
      reply.action = {.kind = Action::Kind::kForfeit};
    } else if (PastMatchTime(slot, seat)) {
      reply.action = {.kind = Action::Kind::kTimeout};
    } else {
      slot.awaited.insert(seat);
      agents_.AskFor(agent, {index, seat});
    }
  }
}

// With no network to wait for, it waits here.
void Driver::HearPerson() {
  const std::optional<Action> answer = settings_.person->TakeAnswer(
      agents_.network() == nullptr ? kLookInterval : Duration::zero());
  if (!answer) return;
  Settle(*person_asked_).action = *answer;
  person_asked_.reset();
}

// The first time, it names the match for that seat.
AgentSupervisor& Driver::SupervisorOf(OpenTable& slot, Seat seat) {
  AgentSupervisor& supervisor =
      *agents_.supervisor(slot.table->fixture().agents[seat]);
  uint64_t& match_id = slot.cursors[seat].match_id;
  if (match_id == 0) match_id = supervisor.NewMatchId();
  return supervisor;
}

void Driver::Pass(int index, Seat to) {
  OpenTable& slot = slots_[index];
  // It may be between two drivers whenever they look for tables to store.
  if (clock_.real() - slot.stored_at >= kStoreInterval) Store(slot);
  passed_[agents_.driver(slot.table->fixture().agents[to])].push_back(
      std::move(slot));
  free_slots_.push_back(index);
}

// In seat order, whatever order they came in, so that speed decides nothing.
void Driver::ApplyReplies(int index) {
  OpenTable& slot = slots_[index];
  for (const Seat seat : std::exchange(slot.asked, {})) {
    Reply& reply = slot.replies[seat];
    if (settings_.agents.timing.match_time > Duration::zero() &&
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

// Returns whether the table is still here, with a new round dealt.
bool Driver::EndRound(int index) {
  OpenTable& slot = slots_[index];
  Table& table = *slot.table;
  const Match& match = table.match();
  if (slot.untold.empty()) slot.untold = AllSeats(match.seats());
  for (const Seat seat : std::exchange(slot.untold, {})) {
    const int agent = table.fixture().agents[seat];
    if (agents_.bot(agent) != nullptr ||
        (!match.over() && match.forfeited().contains(seat)))
      continue;
    if (agents_.Has(agent)) {
      SupervisorOf(slot, seat).TellEnding({index, seat});
    } else {
      slot.untold.insert(seat);
    }
  }
  if (!slot.untold.empty()) {
    Pass(index, slot.untold.first());
    return false;
  }
  if (!match.over()) {
    table.Deal();
    return true;
  }
  const int number = table.fixture().match;
  const std::string frame = table.TakeFrame();
  source_.Store(number, frame, table.TakeResult());
  slot.table.reset();
  free_slots_.push_back(index);
  --open_;
  return false;
}

void Driver::Store(OpenTable& slot) {
  Table& table = *slot.table;
  // A round's end is stored with the next deal, or with the result.
  if (table.unstored_inputs().empty() || table.match().asked().empty()) return;
  slot.stored_at = clock_.real();
  source_.Store(table.fixture().match, table.TakeFrame(), std::nullopt);
}

void Driver::StoreOlderThan(Duration age) {
  looked_at_ = clock_.real();
  for (OpenTable& slot : slots_) {
    if (slot.table && clock_.real() - slot.stored_at >= age) Store(slot);
  }
}

bool Driver::OutOfTime() {
  if (++prompts_ < kPromptsPerClockReading) return false;
  prompts_ = 0;
  clock_.Read();
  out_of_time_ = clock_.real() >= step_ends_;
  return out_of_time_;
}

bool Driver::PastMatchTime(const OpenTable& slot, Seat seat) const {
  const Duration limit = settings_.agents.timing.match_time;
  return limit > Duration::zero() &&
         std::chrono::microseconds(slot.think_micros[seat]) > limit;
}

Reply& Driver::Settle(Ask ask) {
  OpenTable& slot = slots_[ask.table];
  INVARIANT(slot.awaited.contains(ask.seat));
  throttle_.CountAnswer();
  slot.awaited.erase(ask.seat);
  if (slot.awaited.empty()) ready_.push_back(ask.table);
  return slot.replies[ask.seat];
}

}  // namespace unoref
