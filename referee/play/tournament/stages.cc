#include "referee/play/tournament/stages.h"

#include <algorithm>
#include <numeric>

namespace unoref {
namespace {

// Two points for each other seat that `merit` puts behind `own`, and one for
// each that is level.
template <typename Merit>
int PointsAt(int seats, Seat own, Merit merit) {
  int points = 0;
  for (const Seat rival : AllSeats(seats)) {
    if (rival == own || merit(rival) > merit(own)) continue;
    points += merit(rival) == merit(own) ? 1 : 2;
  }
  return points;
}

}  // namespace

Stages::Stages(const stored::Header& header, int64_t total_tables)
    : header_(header),
      seats_(header.schedule().seats()),
      field_(header.agents_size()),
      byes_(header.agents_size()),
      table_matches_(DivideUp(header.schedule().matches(), seats_) * seats_),
      orders_(seats_, seats_, table_matches_ / seats_),
      size_(total_tables * table_matches_),
      points_(header.agents_size()) {
  std::iota(field_.begin(), field_.end(), 0);
}

const Stages::Placement& Stages::Find(int index) const {
  return *std::prev(std::ranges::upper_bound(placements_, index, {},
                                             &Placement::first_index));
}

Seating Stages::At(int index) const {
  const Placement& at = Find(index);
  const Seating& table = stages_[at.stage].tables[at.table].agents;
  const int match =
      static_cast<int>(index - at.first_index) + at.tie_break * seats_;
  Seating seating = orders_.At(match - match % seats_);
  for (int16_t& place : seating) place = table[place];
  return Turned(seating, match % seats_);
}

void Stages::Record(const MatchResult& result) {
  const Placement& at = Find(result.fixture.match - 1);
  Stage::Table& table = stages_.back().tables[at.table];
  Stage::Series& series =
      at.tie_break == 0 ? table.series : table.tie_breaks.back();
  for (const Seat seat : AllSeats(seats_)) {
    const auto* place =
        std::ranges::find(table.agents, result.fixture.agents[seat]);
    series.scores[place - table.agents.begin()] +=
        PointsAt(seats_, seat, [&](Seat s) { return -result.seats[s].rank; });
  }
  if (result.fixture.match < seated_) return;
  Review(stages_.back());
  if (result.fixture.match == seated_) EndStage();
}

void Stages::BeginStage() {
  std::ranges::sort(
      field_, {}, [&](int agent) { return std::pair(-points_[agent], agent); });
  const std::vector<int16_t> places = SeatStage();
  Stage& stage = stages_.emplace_back();
  auto next = places.begin();
  for (int table = 0; places.end() - next >= seats_; ++table) {
    Seating agents;
    while (agents.size() < seats_) agents.push_back(*next++);
    stage.tables.push_back({agents, AddSeries(table, 0, table_matches_)});
  }
  stage.byes.assign(next, places.end());
  for (const int agent : stage.byes) {
    ++byes_[agent];
    points_[agent] += seats_ - 1;  // As for a level stage.
  }
}

void Stages::AddTieBreak(int table) {
  auto& tie_breaks = stages_.back().tables[table].tie_breaks;
  tie_breaks.push_back(
      AddSeries(table, static_cast<int>(tie_breaks.size()) + 1, seats_));
  size_ += seats_;
}

Stage::Series Stages::AddSeries(int table, int tie_break, int64_t matches) {
  const int64_t first = std::exchange(seated_, seated_ + matches);
  placements_.push_back(
      {first, static_cast<int>(stages_.size()) - 1, table, tie_break});
  return {std::vector<int64_t>(seats_), first + 1, seated_};
}

std::vector<int16_t> Stages::ByesLast(std::vector<int16_t> candidates) const {
  std::ranges::stable_sort(candidates, {},
                           [&](int agent) { return byes_[agent]; });
  candidates.resize(candidates.size() % seats_);
  std::vector<int16_t> places = field_;
  for (const int16_t agent : candidates) {
    std::erase(places, agent);
    places.push_back(agent);
  }
  return places;
}

void Stages::EndStage() {
  for (const Stage::Table& table : stages_.back().tables) {
    for (const Seat place : AllSeats(seats_)) {
      points_[table.agents[place]] += PointsAt(
          seats_, place, [&](Seat s) { return table.series.scores[s]; });
    }
  }
  if (seated_ < size_) BeginStage();
}

}  // namespace unoref
