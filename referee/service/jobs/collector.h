#pragma once

#include <string>
#include <vector>

#include "referee/service/jobs/job_board.h"
namespace unoref {

// Takes in workers' reports, and ends the leases that have none. Each change is
// one transaction, under the lease's token, so a match is stored once whatever
// is late, repeated or killed. It may be used from any threads at once.
class Collector {
 public:
  explicit Collector(JobBoard& board) : board_(board) {}

  // The server's own worker gives the `results` of the frames. Otherwise they
  // are played again.
  absl::Status Accept(const work::ReportMatchesRequest& report,
                      const std::vector<MatchResult>* results);

  // Call it a few times a second.
  absl::Status Expire();

 private:
  struct Intake;

  absl::Status Apply(Transaction& t, Intake& intake);
  absl::Status StoreMatches(Transaction& t, Intake& intake) const;

  JobBoard& board_;
};

}  // namespace unoref
