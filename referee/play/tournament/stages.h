// The formats whose tables depend on earlier results.
#pragma once

#include <memory>
#include <vector>

#include "referee/play/tournament/format.h"
#include "referee/play/tournament/rotation.h"

namespace unoref {

// Seats the field at tables, and when all their matches are over, does it
// again.
class Stages : public Format {
 public:
  int64_t size() const final { return size_; }
  int64_t seated() const final { return seated_; }
  Seating At(int index) const final;
  void Record(const MatchResult& result) final;
  absl::Span<const Stage> stages() const final { return stages_; }

 protected:
  Stages(const stored::Header& header, int64_t total_tables);

  // Returns all of `field_`: a table at a time, and then those with a bye.
  virtual std::vector<int16_t> SeatStage() = 0;
  // The stage's matches are over. If this adds any, it is called again.
  virtual void Review(Stage& stage) = 0;

  void BeginStage();
  void AddTieBreak(int table);

  // `field_`, with the agents who do not fill a table moved to the end: those
  // who have had fewest byes, in the order of `candidates`.
  std::vector<int16_t> ByesLast(std::vector<int16_t> candidates) const;

  const stored::Header& header_;
  const int seats_;
  // As a stage begins, it is in order of points and then of agent numbers.
  std::vector<int16_t> field_;
  std::vector<int> byes_;  // By agent.

 private:
  // Where a series is in `stages_`.
  struct Placement {
    int64_t first_index;
    int stage;
    int table;
    int tie_break;  // From 1, or 0 for the table's own series.
  };

  const Placement& Find(int index) const;
  Stage::Series AddSeries(int table, int tie_break, int64_t matches);
  void EndStage();

  const int64_t table_matches_;
  const Rotation orders_;
  int64_t size_;
  int64_t seated_ = 0;
  std::vector<int> points_;  // By agent: from its places in stages.
  std::vector<Stage> stages_;
  std::vector<Placement> placements_;
};

std::unique_ptr<Format> MakeSwiss(const stored::Header& header);
std::unique_ptr<Format> MakeKnockout(const stored::Header& header);

}  // namespace unoref
