#include "referee/tournament/stages.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "referee/tournament/rotation.h"

namespace unoref {
namespace {

using Agents = std::vector<int16_t>;

// Two points for each of `rivals` that `merit` puts behind `one`, and one for
// each that is level.
template <typename Rivals, typename Merit>
int PointsAgainst(const Rivals& rivals, int one, Merit merit) {
  int points = 0;
  for (const int rival : rivals) {
    if (rival == one || merit(rival) > merit(one)) continue;
    points += merit(rival) == merit(one) ? 1 : 2;
  }
  return points;
}

// Seats the field at tables, and when all their matches are over, does it
// again.
class Stages : public Format {
 public:
  int64_t size() const final { return total_tables_ * table_matches_; }
  int64_t seated() const final { return std::ssize(tables_) * table_matches_; }

  Seating At(int index) const final {
    const Seating& table = tables_[index / table_matches_];
    const auto match = static_cast<int>(index % table_matches_);
    Seating seating = orders_.At(match - match % seats_);
    for (int16_t& place : seating) place = table[place];
    return Turned(seating, match % seats_);
  }

  void Record(const MatchResult& result) final {
    for (const Seat seat : AllSeats(seats_)) {
      score_[result.fixture.agents[seat]] +=
          PointsAgainst(AllSeats(seats_), seat,
                        [&](Seat s) { return -result.seats[s].rank; });
    }
    const size_t index = (result.fixture.match - 1) / table_matches_;
    Stage::Table& table = stages_.back().tables[index - stage_start_];
    for (const Seat seat : AllSeats(seats_)) {
      table.scores[seat] = score_[table.agents[seat]];
    }
    if (result.fixture.match == seated()) EndStage();
  }

  absl::Span<const Stage> stages() const final { return stages_; }

 protected:
  Stages(int agents, int seats, int matches, int64_t total_tables)
      : seats_(seats),
        field_(agents),
        score_(agents),
        points_(agents),
        byes_(agents),
        total_tables_(total_tables),
        table_matches_(DivideUp(matches, seats) * seats),
        orders_(seats, seats, DivideUp(matches, seats)) {
    std::iota(field_.begin(), field_.end(), 0);
  }

  // `field_` is in order of points, then of agent numbers.
  virtual std::vector<Seating> SeatStage() = 0;
  virtual void Review(absl::Span<const Seating> tables) = 0;

  void BeginStage() {
    std::ranges::sort(field_, {}, [&](int agent) {
      return std::pair(-points_[agent], agent);
    });
    stage_start_ = tables_.size();
    stages_.emplace_back();
    for (const Seating& table : SeatStage()) {
      stages_.back().tables.push_back({table, std::vector<int64_t>(seats_),
                                       seated() + 1,
                                       seated() + table_matches_});
      tables_.push_back(table);
    }
    std::ranges::fill(score_, 0);
  }

  // Returns `field_` without the agents who do not fill a table. Byes go to
  // those who have had fewest, in the order of `candidates`, and count as a
  // level stage.
  Agents GiveByes(Agents candidates) {
    std::ranges::stable_sort(candidates, {},
                             [&](int agent) { return byes_[agent]; });
    candidates.resize(candidates.size() % seats_);
    stages_.back().byes = candidates;
    Agents playing = field_;
    for (const int agent : candidates) {
      ++byes_[agent];
      points_[agent] += seats_ - 1;
      std::erase(playing, agent);
    }
    return playing;
  }

  const int seats_;
  Agents field_;
  std::vector<int64_t> score_;  // By agent: from this stage's matches.

 private:
  void EndStage() {
    const auto tables = absl::MakeConstSpan(tables_).subspan(stage_start_);
    for (const Seating& table : tables) {
      for (const int agent : table) {
        points_[agent] +=
            PointsAgainst(table, agent, [&](int a) { return score_[a]; });
      }
    }
    Review(tables);
    if (std::ssize(tables_) < total_tables_) BeginStage();
  }

  std::vector<int> points_;  // By agent: from its places in stages.
  std::vector<int> byes_;
  const int64_t total_tables_;
  const int64_t table_matches_;
  const Rotation orders_;
  std::vector<Seating> tables_;
  std::vector<Stage> stages_;
  size_t stage_start_ = 0;
};

class Swiss final : public Stages {
 public:
  Swiss(int agents, int seats, int matches, int stages)
      : Stages(agents, seats, matches, int64_t{stages} * (agents / seats)),
        meetings_(agents, std::vector<uint8_t>(agents)) {
    BeginStage();
  }

 private:
  // From the top, each place goes to the highest agent of those who have met
  // the table's others least.
  std::vector<Seating> SeatStage() override {
    Agents unseated = GiveByes({field_.rbegin(), field_.rend()});
    std::vector<Seating> tables(unseated.size() / seats_);
    for (Seating& table : tables) {
      while (table.size() < seats_) {
        const auto next =
            std::ranges::min_element(unseated, {}, [&](int agent) {
              int met = 0;
              for (const int seated : table) met += meetings_[seated][agent];
              return met;
            });
        table.push_back(*next);
        unseated.erase(next);
      }
    }
    return tables;
  }

  void Review(absl::Span<const Seating> tables) override {
    for (const Seating& table : tables) {
      for (const int a : table) {
        for (const int b : table) ++meetings_[a][b];
      }
    }
  }

  std::vector<std::vector<uint8_t>> meetings_;
};

class Knockout final : public Stages {
 public:
  Knockout(int agents, int seats, int matches)
      : Stages(agents, seats, matches, CountTables(agents, seats)),
        progress_(agents) {
    BeginStage();
  }

  std::vector<int> Progress() const override { return progress_; }

 private:
  static int Survivors(int field, int seats) {
    return std::max(seats, field - field / seats * (seats / 2));
  }

  static int CountTables(int field, int seats) {
    int tables = 1;
    for (; field > seats; field = Survivors(field, seats)) {
      tables += field / seats;
    }
    return tables;
  }

  // Deals the field to and fro across the tables, so the best meet late.
  std::vector<Seating> SeatStage() override {
    const Agents playing = GiveByes(field_);
    const size_t count = playing.size() / seats_;
    std::vector<Seating> tables(count);
    for (size_t i = 0; i < playing.size(); ++i) {
      const bool back = i / count % 2 == 1;
      tables[back ? count - 1 - i % count : i % count].push_back(playing[i]);
    }
    return tables;
  }

  void Review(absl::Span<const Seating> tables) override {
    std::vector<int> place(progress_.size(), -1);  // A bye is ahead of all.
    for (Seating table : tables) {
      std::ranges::stable_sort(table, {}, [&](int agent) {
        return std::pair(-score_[agent], agent);
      });
      for (int i = 0; i < seats_; ++i) place[table[i]] = i;
    }
    std::ranges::sort(field_, {}, [&](int agent) {
      return std::tuple(place[agent], -score_[agent], agent);
    });
    const auto size = static_cast<int>(field_.size());
    field_.resize(Survivors(size, seats_));
    for (const int agent : field_) {
      progress_[agent] += size == seats_ ? seats_ - place[agent] : 1;
    }
  }

  std::vector<int> progress_;
};

}  // namespace

std::unique_ptr<Format> MakeSwiss(int agents, int seats, int matches,
                                  int stages) {
  return std::make_unique<Swiss>(agents, seats, matches, stages);
}

std::unique_ptr<Format> MakeKnockout(int agents, int seats, int matches) {
  return std::make_unique<Knockout>(agents, seats, matches);
}

}  // namespace unoref
