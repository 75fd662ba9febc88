#include <algorithm>
#include <numeric>

#include "referee/game/chance/hash.h"
#include "referee/play/tournament/stages.h"

namespace unoref {
namespace {

int Survivors(int field, int seats) {
  return std::max(seats, field - field / seats * (seats / 2));
}

int CountTables(int field, int seats) {
  int tables = 1;
  for (; field > seats; field = Survivors(field, seats)) {
    tables += field / seats;
  }
  return tables;
}

// Sorts `places` by `key`, lowest first. Returns those that are level across
// `cut`, which is the first place that does not go on.
template <typename Key>
absl::Span<int> SortAround(absl::Span<int> places, const int* cut, Key key) {
  if (places.empty()) return places;
  std::ranges::stable_sort(places, {}, key);
  if (key(cut[-1]) != key(*cut)) return {};
  const auto level = std::ranges::equal_range(places, key(*cut), {}, key);
  return {level.begin(), level.size()};
}

class Knockout final : public Stages {
 public:
  explicit Knockout(const stored::Header& header)
      : Stages(header,
               CountTables(header.agents_size(), header.schedule().seats())),
        max_size_(size() + int64_t{kMaxTieBreaks} * seats_ *
                               CountTables(header.agents_size(), seats_)),
        progress_(field_.size()) {
    BeginStage();
  }

  int64_t max_size() const override { return max_size_; }
  std::vector<int> Progress() const override { return progress_; }

 private:
  // Deals the field to and fro across the tables, so the best meet late.
  std::vector<int16_t> SeatStage() override {
    const std::vector<int16_t> seeds = ByesLast(field_);
    std::vector<int16_t> places = seeds;
    const size_t tables = seeds.size() / seats_;
    for (size_t i = 0; i < tables * seats_; ++i) {
      const size_t row = i / tables;
      const size_t table = row % 2 == 1 ? tables - 1 - i % tables : i % tables;
      places[table * seats_ + row] = seeds[i];
    }
    return places;
  }

  void Review(Stage& stage) override {
    const int tables = static_cast<int>(stage.tables.size());
    const int survivors = Survivors(static_cast<int>(field_.size()), seats_);
    const int room =
        stage.is_final()
            ? 1
            : (survivors - static_cast<int>(stage.byes.size())) / tables;
    std::vector<int16_t> through = stage.byes;
    bool settled = true;
    for (int table = 0; table < tables; ++table) {
      const Seating best = Best(stage.tables[table], room);
      through.insert(through.end(), best.begin(), best.end());
      if (!best.empty()) continue;
      AddTieBreak(table);
      settled = false;
    }
    if (!settled) return;
    field_ = through;
    for (const int agent : field_) ++progress_[agent];
    if (stage.is_final()) RankFinalists(stage.tables[0]);
  }

  // The `room` agents who go on, or none if that takes another tie-break.
  Seating Best(Stage::Table& table, int room) const {
    std::vector<int> order(seats_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int i) { return table.agents[i]; });
    const int* cut = order.data() + room;
    const auto sort_by = [&](absl::Span<int> places, const Stage::Series& by) {
      return SortAround(places, cut, [&](int i) { return -by.scores[i]; });
    };
    const absl::Span<int> tied = sort_by(absl::MakeSpan(order), table.series);
    absl::Span<int> level = tied;
    for (const Stage::Series& each : table.tie_breaks) {
      level = sort_by(level, each);
    }

    using enum Stage::Tie::Decider;
    Stage::Tie tie = {.winners = {}, .losers = {}, .decider = kTieBreak};
    if (!level.empty()) {
      tie.decider = header_.schedule().revision() == 0 ? kEntryOrder : kLot;
    }
    if (tie.decider == kLot) {
      if (table.tie_breaks.size() < kMaxTieBreaks) return {};
      std::ranges::sort(level, {}, [&](int i) { return Lot(table.agents[i]); });
    }
    for (const int& i : tied) {
      (&i < cut ? tie.winners : tie.losers).push_back(table.agents[i]);
    }
    if (!tied.empty()) table.tie = tie;
    Seating best;
    for (int i = 0; i < room; ++i) best.push_back(table.agents[order[i]]);
    return best;
  }

  // It goes by the name, so that the order of entry has no part in it.
  Hash Lot(int agent) const {
    return Hasher("lot")
        .Add(header_.secret())
        .AddNumber(stages().size())
        .Add(header_.agents(agent).name())
        .AddNumber(0)
        .Add(header_.beacon())
        .Finish();
  }

  // The winner is a step ahead already. Others who are level share a rank,
  // except in revision 0.
  void RankFinalists(const Stage::Table& table) {
    const auto merit = [&](Seat place) {
      return std::pair(
          table.series.scores[place],
          header_.schedule().revision() == 0 ? -table.agents[place] : 0);
    };
    for (const Seat place : AllSeats(seats_)) {
      for (const Seat other : AllSeats(seats_)) {
        if (merit(other) <= merit(place)) ++progress_[table.agents[place]];
      }
    }
  }

  const int64_t max_size_;
  std::vector<int> progress_;
};

}  // namespace

std::unique_ptr<Format> MakeKnockout(const stored::Header& header) {
  return std::make_unique<Knockout>(header);
}

}  // namespace unoref
