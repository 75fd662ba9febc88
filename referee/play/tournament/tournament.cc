#include "referee/play/tournament/tournament.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "referee/platform/system/invariant.h"
#include "referee/play/tournament/rotation.h"

namespace unoref {

Tournament::Tournament(const Plan& plan)
    : plan_(plan),
      format_(MakeFormat(plan.header)),
      deal_size_(plan.deal_size()),
      deal_step_(std::max(plan.schedule().shard().count(), 1)),
      first_deal_(
          (plan.schedule().shard().index() + deal_step_ - 1) % deal_step_ + 1),
      size_(static_cast<int>(
          DivideUp(format_->size() / deal_size_ - first_deal_ + 1, deal_step_) *
          deal_size_)),
      tallies_(plan.agents()),
      outcomes_{.agents = plan.agents(), .seats = plan.schedule().seats()} {
  if (plan.schedule().has_test()) {
    test_.emplace(plan.schedule().test().elo0(), plan.schedule().test().elo1());
  }
}

int Tournament::MatchAt(int position) const {
  const int deal = first_deal_ + position / deal_size_ * deal_step_;
  return (deal - 1) * deal_size_ + position % deal_size_ + 1;
}

std::optional<int> Tournament::PositionOf(int match) const {
  if (match < 1 || match > format_->size()) return std::nullopt;
  const int deals_before = DealOf(match) - first_deal_;
  if (deals_before % deal_step_ != 0) return std::nullopt;
  return deals_before / deal_step_ * deal_size_ + (match - 1) % deal_size_;
}

std::optional<Fixture> Tournament::FixtureOf(int match) const {
  if (match > format_->seated()) return std::nullopt;
  return Fixture{match, DealOf(match), format_->At(match - 1)};
}

absl::Status Tournament::Check(const Fixture& fixture) const {
  if (!PositionOf(fixture.match))
    return absl::DataLossError("the schedule has no such match");
  const std::optional<Fixture> due = FixtureOf(fixture.match);
  if (!due) return absl::OutOfRangeError("its stage has not begun");
  if (fixture == due) return absl::OkStatus();
  const auto describe = [](const Fixture& which) {
    return absl::StrCat("agents ", absl::StrJoin(which.agents, ", "),
                        " on deal ", which.deal);
  };
  return absl::DataLossError(absl::StrCat("the log has ", describe(fixture),
                                          ", but the schedule has ",
                                          describe(*due)));
}

bool Tournament::Recorded(int position) const {
  return position < counted_ || waiting_.contains(position);
}

void Tournament::Record(MatchResult result) {
  if (decided()) return;
  if (result.fixture.match != MatchAt(counted_)) {
    const int position = PositionOf(result.fixture.match).value_or(-1);
    INVARIANT(!Recorded(position));
    waiting_.emplace(position, std::move(result));
    return;
  }
  CountInTurn(result);
  while (!decided() && !waiting_.empty() &&
         waiting_.begin()->first == counted_) {
    CountInTurn(waiting_.begin()->second);
    waiting_.erase(waiting_.begin());
  }
  if (decided()) waiting_.clear();
}

void Tournament::CountStragglers() {
  for (const auto& [position, result] : std::exchange(waiting_, {})) {
    Count(result);
  }
}

void Tournament::CountInTurn(const MatchResult& result) {
  ++counted_;
  Count(result);
  format_->Record(result);
  if (deal_step_ == 1) size_ = static_cast<int>(format_->size());
  if (!test_) return;
  const auto rank_of = [&](int agent) {
    const Seating& agents = result.fixture.agents;
    return result.seats[std::ranges::find(agents, agent) - agents.begin()].rank;
  };
  pair_half_points_ += 1 + std::clamp(rank_of(1) - rank_of(0), -1, 1);
  if (counted_ % 2 == 0) test_->AddPair(std::exchange(pair_half_points_, 0));
}

void Tournament::Count(const MatchResult& result) {
  ++matches_;
  rounds_ += result.rounds;
  decisions_ += result.decisions;
  digest_.Add(result.digest);
  matches_hash_.Add(result.last_hash);
  outcomes_.Add(result);
  for (Seat seat = 0; seat < result.fixture.agents.size(); ++seat) {
    const int agent = result.fixture.agents[seat];
    tallies_[agent].Add(result, seat);
    if (!first_fault_ &&
        result.seats[seat].illegal + result.seats[seat].timeouts > 0) {
      first_fault_ = {result.fixture.match, agent};
    }
  }
}

}  // namespace unoref
