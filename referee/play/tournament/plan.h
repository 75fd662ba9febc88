#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "referee/play/log/run_file.h"
#include "referee/play/match/clock.h"
#include "referee/play/match/table.h"

namespace unoref {

inline constexpr int kMaxAgents = 1000;
inline constexpr int kMaxMatches = 100'000'000;
inline constexpr int kMaxStages = 100;
inline constexpr int kMaxShards = 100'000;
inline constexpr int kMaxFaultLimit = 1'000'000'000;
inline constexpr int kMaxElo = 2000;
inline constexpr int kMaxBotMebibytes = 1 << 20;
inline constexpr int kMaxBotCores = 64;
inline constexpr int kMaxTitleSize = 400;

absl::StatusOr<Options> ReadRules(const stored::Header& header);

// A header that has been checked, and what follows from it.
struct Plan {
  // Takes any header at all. Tables borrow the plan, so it does not move.
  static absl::StatusOr<std::unique_ptr<const Plan>> Make(
      const stored::Header& header);

  const stored::Schedule& schedule() const { return header.schedule(); }
  int agents() const { return header.agents_size(); }
  const std::string& name(int agent) const {
    return header.agents(agent).name();
  }
  // How many matches share a deal.
  int deal_size() const {
    const int seats = schedule().seats();
    if (schedule().has_test()) return 2;
    if (schedule().common_deals()) return seats * (agents() - seats + 1);
    return schedule().paired() ? seats : 1;
  }
  // The error suggests the nearest name.
  absl::StatusOr<int> FindAgent(absl::string_view name) const;
  Timing timing() const {
    return {std::chrono::microseconds(header.move_time_micros()),
            std::chrono::microseconds(header.start_time_micros()),
            header.strict(),
            std::chrono::microseconds(header.match_time_micros())};
  }

  stored::Header header;
  Setup setup;
  Hash commitment;
};

}  // namespace unoref
