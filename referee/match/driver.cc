#include "referee/match/driver.h"

#include <algorithm>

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
               Network* network, Organiser& organiser)
    : settings_(settings),
      clock_(clock, settings.timing.move_time),
      network_(network),
      organiser_(organiser),
      lines_(settings.entrants.size()),
      stored_at_(clock_.real()) {
  for (int agent = 0; agent < std::ssize(lines_); ++agent) {
    const Entrant& entrant = settings.entrants[agent];
    if (entrant.bot != nullptr) continue;
    lines_[agent] =
        std::make_unique<Line>(agent, setup, settings.timing, entrant.first_id,
                               *network, clock_, static_cast<Owner&>(*this));
  }
}

void Driver::Listen() {
  if (network_ == nullptr) return;
  // Clocks are judged by the time before the poll, so that an answer which was
  // waiting for the referee is always read first.
  const Duration now = clock_.Read();
  Duration wake = out_of_time_ ? now : now + clock_.tick();
  for (const auto& line : lines_) {
    if (line) wake = std::clamp(line->deadline(), now, wake);
  }
  network_->Poll(wake - now);
  for (const auto& line : lines_) {
    if (line) line->Expire(now);
  }
}

bool Driver::Play() {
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
      __builtin_prefetch(slots_[ready_[0]].briefings.data());
    }
    Advance(index);
  }
  for (const auto& line : lines_) {
    if (line) line->Flush();
  }
  if (clock_.real() - stored_at_ >= kStoreInterval) StoreAll();
  return out_of_time_ || free_slots_.size() < slots_.size();
}

Throttle Driver::ChooseThrottle() const {
  if (settings_.concurrency > 0) {
    return {settings_.concurrency, settings_.concurrency};
  }
  int capacity = 0;
  for (const auto& line : lines_) capacity += line ? line->capacity() : 0;
  return {std::max(4 * static_cast<int>(lines_.size()), kMinChosenConcurrency),
          std::clamp(2 * capacity, 1, kMaxChosenConcurrency)};
}

bool Driver::OpenTable() {
  if (std::ssize(slots_) - std::ssize(free_slots_) >=
      throttle_->concurrency()) {
    return false;
  }
  std::unique_ptr<Table> table = organiser_.NextTable();
  if (!table) return false;
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<int>(slots_.size()));
    slots_.emplace_back();
  }
  ready_.push_back(free_slots_.back());
  free_slots_.pop_back();
  Slot& slot = slots_[ready_.back()];
  for (const Seat seat : AllSeats(table->match().seats())) {
    Line* line = lines_[table->fixture().agents[seat]].get();
    if (line) slot.briefings[seat] = {.match_id = line->NewMatchId()};
  }
  slot.note_bytes = {};
  slot.table = std::move(table);
  return true;
}

// Plays until the match waits for an agent or ends, or the step is out of time.
void Driver::Advance(int index) {
  Slot& slot = slots_[index];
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
    } else if (const BuiltinBot bot = settings_.entrants[agent].bot) {
      reply.action = bot(table.match().round().view(seat), table.seed(seat));
    } else if (lines_[agent]->retired()) {
      reply.action = {.kind = Action::Kind::kForfeit};
    } else {
      slot.awaited.insert(seat);
      lines_[agent]->AskFor({index, seat});
    }
  }
}

// In seat order, whatever order they came in, so that speed decides nothing.
void Driver::ApplyReplies(int index) {
  Slot& slot = slots_[index];
  for (const Seat seat : std::exchange(slot.asked, {})) {
    Reply& reply = slot.replies[seat];
    slot.note_bytes[seat] += reply.note.size();
    if (slot.note_bytes[seat] > settings_.max_note_bytes) reply.note.clear();
    slot.table->Apply({{seat, reply.action}, reply.think_micros, reply.note});
  }
}

void Driver::EndRound(int index) {
  std::unique_ptr<Table>& table = slots_[index].table;
  const Match& match = table->match();
  for (const Seat seat : AllSeats(match.seats())) {
    Line* line = lines_[table->fixture().agents[seat]].get();
    if (line && (match.over() || !match.forfeited().contains(seat))) {
      line->TellEnding({index, seat});
    }
  }
  if (!match.over()) return table->Deal();
  const int number = table->fixture().match;
  const std::string frame = table->TakeFrame();
  organiser_.Store(number, frame, table->TakeResult());
  table.reset();
  free_slots_.push_back(index);
}

void Driver::Store(Table& table) {
  organiser_.Store(table.fixture().match, table.TakeFrame(), std::nullopt);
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

Reply& Driver::Settle(Ask ask) {
  Slot& slot = slots_[ask.table];
  throttle_->CountAnswer();
  slot.awaited.erase(ask.seat);
  if (slot.awaited.empty()) ready_.push_back(ask.table);
  return slot.replies[ask.seat];
}

}  // namespace unoref
