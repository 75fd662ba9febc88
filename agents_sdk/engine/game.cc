#include "agents_sdk/engine/game.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"

namespace unoref::engine {

absl::StatusOr<Rules> ParseRules(absl::string_view text) {
  Rules rules;
  bool first = true;
  for (const absl::string_view part :
       absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const bool may_be_preset = std::exchange(first, false);
    const size_t equals = part.find('=');
    if (equals == absl::string_view::npos) {
      if (!may_be_preset) {
        return BadInput(Quoted(absl::StripAsciiWhitespace(part)),
                        " is not KEY=VALUE; a preset must come first");
      }
      ASSIGN_OR_RETURN(rules.options, Preset(part));
      continue;
    }
    const absl::string_view key = part.substr(0, equals);
    const absl::string_view value = part.substr(equals + 1);
    if (ParseChoice("rule", key, {"fault_limit"}).ok()) {
      ASSIGN_OR_RETURN(
          rules.fault_limit,
          At("fault_limit", ParseInt(value, 1, kLargestFaultLimit)));
    } else {
      RETURN_IF_ERROR(SetOption(rules.options, key, value));
    }
  }
  return rules;
}

Keys KeysOfSeed(absl::string_view seed) {
  return DeriveKeys(SecretFromSeed(seed), "");
}

Game::Game(const Rules& rules, int seats, const Keys& keys, int deal,
           Events events)
    : keys_(keys),
      deal_(deal),
      fault_limit_(rules.fault_limit),
      keeps_(events),
      match_(rules.options, seats, rules.fault_limit) {
  Deal();
}

Game::Game(const Match& match, int fault_limit, Seat seat, const Keys& keys)
    : keys_(keys),
      fault_limit_(fault_limit),
      due_(seat),
      seeds_(Shuffler(keys, deal_).SeedsFor(match.round().number())),
      match_(match) {}

void Game::Deal() {
  events_.clear();
  event_cards_.clear();
  heard_ = {};
  match_.Deal({*this, *this});
  seeds_ = Shuffler(keys_, deal_).SeedsFor(match_.round().number());
  FindDueSeat();
}

Fault Game::Apply(const Action& action) {
  heard_[due_] = event_count();
  const Fault fault = Answer(due_, action);
  FindDueSeat();
  return fault;
}

Fault Game::Answer(Seat seat, const Action& action) {
  seeds_[seat].Next();
  return match_.Answer(seat, action, {*this, *this});
}

void Game::FindDueSeat() {
  while (!match_.asked().empty()) {
    due_ = match_.asked().first();
    if (!match_.forfeited().contains(due_)) return;
    Answer(due_, Ask(RandomAction));
  }
  due_ = kNoSeat;
}

Event Game::event(int index) const {
  auto [event, first_card, card_count] = events_[index];
  event.cards =
      absl::MakeConstSpan(event_cards_).subspan(first_card, card_count);
  return event;
}

void Game::Shuffle(int round, int count, absl::Span<Card> cards) {
  Shuffler(keys_, deal_).Shuffle(round, count, cards);
}

void Game::OnEvent(const Event& event) {
  if (keeps_ == Events::kDrop) return;
  events_.push_back({event, static_cast<int>(event_cards_.size()),
                     static_cast<int>(event.cards.size())});
  events_.back().event.cards = {};
  event_cards_.insert(event_cards_.end(), event.cards.begin(),
                      event.cards.end());
}

}  // namespace unoref::engine
