#include "referee/play/match/table.h"

#include <cassert>

#include "absl/strings/str_cat.h"
#include "referee/platform/system/invariant.h"
#include "unoref/log/v1/log.pb.h"

namespace unoref {

Setup::Setup(const Options& options, int fault_limit, const Keys& keys)
    : options(options), fault_limit(fault_limit), keys(keys) {
  Hasher hasher("rules");
  for (const auto& [key, value] : ListOptions(options)) {
    hasher.Add(absl::StrCat(key, "=", value, "\n"));
  }
  rules_hash = hasher.AddNumber(fault_limit).Finish();
}

Table::Table(const Setup& setup, const Fixture& fixture,
             TableObserver* observer)
    : setup_(setup),
      observer_(observer),
      shuffler_(setup.keys, fixture.deal),
      record_(std::make_unique<log::v1::MatchRecord>()),
      chain_(fixture.match),
      match_(setup.options, fixture.agents.size(), setup.fault_limit) {
  result_.fixture = fixture;
  result_.seats.resize(fixture.agents.size());
  record_->set_deal(fixture.deal);
  Hasher digest("seating");
  digest.Add(setup.rules_hash);
  for (const int agent : fixture.agents) {
    record_->add_agents(agent);
    digest.AddNumber(agent);
  }
  result_.digest = digest.Finish();
  Deal();
}

Table::~Table() = default;

void Table::Deal() {
  INVARIANT(match_.needs_deal());
  round_start_ = {inputs_.size(), events_.size()};
  match_.Deal({shuffler_, *this});
  seeds_ = shuffler_.SeedsFor(++result_.rounds);
}

void Table::Apply(const Input& input) {
  const auto& [seat, action] = input.move;
  assert(seat == match_.asked().first());
  if (observer_ != nullptr) observer_->OnInput(*this, input);
  Pack(input.move, inputs_);
  if (input.think_micros > 0 || !input.note.empty()) Remark(input);
  ++unstored_input_count_;
  seeds_[seat].Next();

  SeatResult& result = result_.seats[seat];
  if (action.kind == Action::Kind::kForfeit) {
    result.retired = true;
  } else if (!result.forfeited) {
    result.began = true;
    ++result_.decisions;
  }
  const Fault fault = match_.Answer(seat, action, {shuffler_, *this});
  if (fault != Fault::kNone) {
    ++(fault == Fault::kTimeout ? result.timeouts : result.illegal);
  }
  if (match_.asked().empty()) EndRound();
}

void Table::Remark(const Input& input) {
  if (input.think_micros > 0) {
    think_micros_.resize(unstored_input_count_);
    think_micros_.push_back(input.think_micros);
    result_.seats[input.move.seat].think_micros.push_back(input.think_micros);
  }
  if (!input.note.empty()) {
    log::v1::Note& note = *record_->add_notes();
    note.set_input(unstored_input_count_);
    note.set_text(input.note.data(), input.note.size());
  }
  remarks_size_ += input.note.empty() ? 5 : 16 + input.note.size();
}

void Table::OnEvent(const Event& event) {
  Pack(event, events_);
  ++event_count_;
  if (event.kind == Event::Kind::kMissedUno) {
    ++result_.seats[event.seat].missed_uno;
  } else if (event.kind == Event::Kind::kForfeited) {
    result_.seats[event.seat].forfeited = true;
  }
  if (observer_ != nullptr) observer_->OnEvent(*this, event);
}

void Table::EndRound() {
  const auto inputs = absl::string_view(inputs_).substr(round_start_.inputs);
  result_.digest = Hasher("round")
                       .Add(result_.digest)
                       .AddNumber(inputs.size())
                       .Add(inputs)
                       .Add(round_events())
                       .Finish();
  if (observer_ != nullptr) observer_->OnRoundEnd(*this);
}

std::string Table::TakeFrame() {
  record_->set_inputs(unstored_inputs().data(), unstored_inputs().size());
  record_->set_events(unstored_events().data(), unstored_events().size());
  record_->mutable_think_micros()->Add(think_micros_.begin(),
                                       think_micros_.end());
  const std::string payload = record_->SerializeAsString();
  // No reader would take a larger one.
  INVARIANT(payload.size() <= kMaxPayload);
  std::string frame = chain_.Extend(payload);
  MarkStored(chain_);
  return frame;
}

void Table::MarkStored(const Chain& chain) {
  chain_ = chain;
  record_->Clear();
  think_micros_.clear();
  remarks_size_ = 0;
  unstored_input_count_ = 0;
  inputs_.erase(0, round_start_.inputs);
  events_.erase(0, round_start_.events);
  round_start_ = {};
  stored_ = {inputs_.size(), events_.size()};
}

void Table::PrefetchState() const {
  // The hands come last, and most tables have few.
  const void* const end = &match_.round().hidden().hands[3];
  for (const auto* at = reinterpret_cast<const char*>(this); at < end;
       at += 64) {
    __builtin_prefetch(at);
  }
}

void Table::PrefetchRecord() const {
  __builtin_prefetch(inputs_.data() + inputs_.size());
  __builtin_prefetch(events_.data() + events_.size());
  __builtin_prefetch(think_micros_.data() + think_micros_.size());
  const auto& own = result_.seats[match_.round().board().turn].think_micros;
  __builtin_prefetch(own.data() + own.size());
}

MatchResult Table::TakeResult() {
  for (Seat seat = 0; seat < match_.seats(); ++seat) {
    result_.seats[seat].rank = match_.Rank(seat);
    result_.seats[seat].score = match_.score(seat);
  }
  result_.last_hash = chain_.last_hash();
  return std::move(result_);
}

}  // namespace unoref
