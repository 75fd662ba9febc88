#include "replay/audit/audit.h"

#include <functional>

#include "referee/platform/status.h"
#include "referee/platform/threads/ordered_jobs.h"
#include "referee/play/log/segment.h"
#include "replay/audit/segment_audit.h"

namespace unoref {
namespace {

// Takes the segments in order, and checks them against the schedule and the
// end.
class Auditor {
 public:
  Auditor(Audit& audit, RunState& state)
      : audit_(audit), state_(state), tournament_(*state.tournament) {}

  void Damage(Problem problem) {
    audit_.damaged = true;
    Loss(std::move(problem));
  }

  void Take(int segment, int64_t size, SegmentAudit found) {
    const std::string name = SegmentName(segment);
    for (Problem& problem : found.problems) Damage(std::move(problem));
    audit_.whole_sizes[name] = found.whole_size;
    if (sealed() && found.problems.empty() && found.whole_size < size) {
      Loss({.file = name,
            .reason = absl::StrCat("the file is cut short or damaged at byte ",
                                   found.whole_size)});
    }
    for (MatchResult& result : found.results) {
      if (Admit(result.fixture)) tournament_.Record(std::move(result));
    }
    for (std::unique_ptr<Table>& table : found.unfinished) {
      if (Admit(table->fixture()))
        state_.unfinished.push_back(std::move(table));
    }
  }

  void CheckEnd() {
    if (!sealed() || audit_.damaged) return;
    if (state_.file.torn()) {
      Loss({.file = kRunFile, .reason = "there are bytes after the end"});
    }
    if (!tournament_.complete()) return ReportMissing();
    if (tournament_.matches_hash() != state_.file.matches_hash()) {
      Damage({.file = kRunFile,
              .reason = "the matches are not those that the run ended with"});
    }
  }

 private:
  bool sealed() const { return state_.file.matches_hash().has_value(); }

  void Loss(Problem problem) {
    if (audit_.problems.size() < kMaxProblems) {
      audit_.problems.push_back(std::move(problem));
    }
  }

  static Problem About(int match, std::string reason) {
    return {SegmentName(SegmentOf(match)), match, 0, std::move(reason)};
  }

  // Checks a match's place in the schedule, and says whether it is to count.
  bool Admit(const Fixture& fixture) {
    const int match = fixture.match;
    // An unfinished comparison may hold matches from after its verdict.
    const absl::Status scheduled =
        sealed() && tournament_.complete()
            ? absl::DataLossError("the schedule has no such match")
            : tournament_.Check(fixture);
    if (absl::IsDataLoss(scheduled))
      Damage(About(match, std::string(scheduled.message())));
    if (audit_.damaged) return false;
    if (!scheduled.ok() || tournament_.PositionOf(match) >=
                               tournament_.frontier() + kMaxMatchesAhead) {
      Damage(About(tournament_.MatchAt(tournament_.frontier()),
                   absl::StrCat("it is missing or unfinished, but match ",
                                match, " cannot have begun before it ended")));
    }
    return !audit_.damaged;
  }

  void ReportMissing() {
    for (int position = tournament_.frontier();
         position < tournament_.size() && audit_.problems.size() < kMaxProblems;
         ++position) {
      if (tournament_.Recorded(position)) continue;
      Loss(About(tournament_.MatchAt(position),
                 "it is missing or unfinished, but the run was complete"));
      // Where a comparison would have ended is not known.
      if (tournament_.test()) break;
    }
  }

  Audit& audit_;
  RunState& state_;
  Tournament& tournament_;
};

}  // namespace

absl::StatusOr<RunState> ReadRunFile(const Folder& folder) {
  absl::StatusOr<RunFile> file = RunFile::Read(folder);
  if (absl::IsNotFound(file.status())) {
    return BadInput("this is not a run folder: it has no ", kRunFile,
                    "; give one that unoref run made, such as runs/latest");
  }
  RETURN_IF_ERROR(file.status());
  absl::StatusOr<std::unique_ptr<const Plan>> plan = Plan::Make(file->header());
  if (absl::IsUnimplemented(plan.status())) {
    return BadInput(plan.status().message());
  }
  if (!plan.ok()) {
    return absl::DataLossError(
        absl::StrCat("the header is wrong: ", plan.status().message()));
  }
  auto tournament = std::make_unique<Tournament>(**plan);
  return RunState{
      *std::move(file), *std::move(plan), std::move(tournament), {}};
}

absl::StatusOr<Audit> AuditLog(const Folder& folder, int threads) {
  Audit audit;
  absl::StatusOr<RunState> read = ReadRunFile(folder);
  if (absl::IsDataLoss(read.status())) {
    audit.problems = {
        {.file = kRunFile, .reason = std::string(read.status().message())}};
    audit.damaged = true;
    return audit;
  }
  RETURN_IF_ERROR(read.status());
  RunState& state = audit.state.emplace(*std::move(read));
  Auditor auditor(audit, state);
  ASSIGN_OR_RETURN(const std::vector<std::string> names, folder.List());
  for (const std::string& name : names) {
    if (IsLogFile(name)) continue;
    auditor.Damage({.file = name, .reason = "this file is no part of the log"});
  }
  ASSIGN_OR_RETURN(const auto sizes, MeasureSegments(folder));

  absl::Status status;
  auto taken = sizes.begin();
  OrderedJobs<absl::StatusOr<SegmentAudit>> jobs(
      threads, [&](absl::StatusOr<SegmentAudit> found) {
        const auto [segment, size] = *taken++;
        status.Update(found.status());
        if (status.ok()) auditor.Take(segment, size, *std::move(found));
      });
  for (const auto& [segment, size] : sizes) {
    jobs.Add(std::bind_front(AuditSegment, std::cref(folder),
                             std::cref(*state.plan), segment, size));
    RETURN_IF_ERROR(status);
  }
  jobs.Finish();
  RETURN_IF_ERROR(status);
  auditor.CheckEnd();
  return audit;
}

absl::Status FirstProblem(const Audit& audit) {
  if (audit.problems.empty()) return absl::OkStatus();
  return absl::DataLossError(audit.problems.front().ToText());
}

absl::StatusOr<RunState> Recover(Folder& folder, Audit audit) {
  if (audit.damaged || !audit.state) return FirstProblem(audit);
  RunState& state = *audit.state;
  RETURN_IF_ERROR(state.file.Trim(folder, state.tournament->complete()));
  // This also syncs what a killed referee wrote but never made durable.
  for (const auto& [name, size] : audit.whole_sizes) {
    RETURN_IF_ERROR(folder.Truncate(name, size));
  }
  ASSIGN_OR_RETURN(state.file, RunFile::Read(folder));
  return std::move(state);
}

}  // namespace unoref
