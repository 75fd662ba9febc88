// Who plays whom. docs/tournaments.md describes each format.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "referee/play/log/run_file.h"
#include "referee/play/match/result.h"

namespace unoref {

// In the order of stored::Schedule::Format, which counts from 1.
inline constexpr std::array<absl::string_view, 4> kFormatNames = {
    "round-robin", "gauntlet", "swiss", "knockout"};

inline std::string FormatName(const stored::Schedule& schedule) {
  return std::string(kFormatNames[schedule.format() - 1]);
}

// Of Swiss and knockout. `verify` derives old logs' matches again, so a change
// to who plays whom needs a new one.
inline constexpr int kFormatRevision = 1;
inline constexpr int kMaxTieBreaks = 10;

// A stage of a Swiss or a knockout, as far as it has been played.
struct Stage {
  // Consecutive matches at one table, and what each of its agents scored.
  struct Series {
    std::vector<int64_t> scores;
    int64_t first_match;
    int64_t last_match;
  };

  // Agents who were level where only some could go on, or one win the final.
  struct Tie {
    // In the order of results.proto, which counts from 1.
    enum class Decider : uint8_t { kTieBreak, kLot, kEntryOrder };

    Seating winners;
    Seating losers;
    Decider decider;
  };

  struct Table {
    Seating agents;
    Series series;
    std::vector<Series> tie_breaks = {};
    std::optional<Tie> tie = {};  // Once it is settled.
  };

  bool is_final() const { return tables.size() == 1 && byes.empty(); }

  std::vector<Table> tables;
  std::vector<int16_t> byes;
};

// A pure function of its settings and the results so far, so that `resume` and
// `verify` arrive at the same matches. Here matches count from 0. In a paired
// schedule other than a comparison, each run of as many matches as there are
// seats is one table, turned.
class Format {
 public:
  virtual ~Format() = default;

  // It grows with each tie-break, to at most `max_size`.
  virtual int64_t size() const = 0;
  virtual int64_t max_size() const { return size(); }

  // How many matches have their seating, given the results so far.
  virtual int64_t seated() const { return size(); }
  virtual Seating At(int index) const = 0;

  // Results come in the order of their matches.
  virtual void Record(const MatchResult& /*result*/) {}

  // By agent, how far it has got. Empty if ratings decide the ranks.
  virtual std::vector<int> Progress() const { return {}; }

  virtual absl::Span<const Stage> stages() const { return {}; }
};

inline bool HasStages(stored::Schedule::Format format) {
  return format == stored::Schedule::FORMAT_SWISS ||
         format == stored::Schedule::FORMAT_KNOCKOUT;
}

// `header` must outlive it.
std::unique_ptr<Format> MakeFormat(const stored::Header& header);

}  // namespace unoref
