#pragma once

#include <map>
#include <string>

#include "referee/play/log/segment.h"
#include "referee/service/jobs/collector.h"
#include "referee/service/jobs/director.h"
#include "referee/service/jobs/dispatcher.h"
#include "referee/service/jobs/stored_log.h"
#include "tests/service/test_database.h"
#include "tests/support/rig.h"
namespace unoref {

// All of a server that deals in jobs, on the caller's thread.
struct TestServer {
  explicit TestServer(Database& database)
      : board(database, {.server = RandomId()}) {}

  // What its own threads would do.
  absl::Status Tick() {
    ASSIGN_OR_RETURN(const auto tasks, dispatcher.Survey());
    director.Follow(tasks);
    return collector.Expire();
  }

  absl::StatusOr<work::LeaseMatchesResponse> Lease(
      const work::LeaseMatchesRequest& request) {
    return dispatcher.Lease(request, /*own_worker=*/false,
                            std::chrono::milliseconds(0));
  }

  JobBoard board;
  Dispatcher dispatcher{board};
  Collector collector{board};
  Director director{board, [](const std::function<void()>& step) { step(); }};
};

inline work::LeaseMatchesRequest RequestWithRoom(int mebibytes = 4096) {
  work::LeaseMatchesRequest request;
  request.mutable_capacity()->set_mebibytes(mebibytes);
  request.mutable_capacity()->set_submissions(4);
  return request;
}

inline std::string AddTournament(Database& database,
                                 const stored::Header& header,
                                 const std::string& owner) {
  storage::NewTournament draft =
      Must(DraftTournament(*Must(Plan::Make(header))));
  draft.request_id = RandomId();
  draft.about.set_owner(owner.empty() ? "admin" : owner);
  draft.about.set_origin(owner.empty() ? api::Tournament::ORIGIN_LADDER
                                       : api::Tournament::ORIGIN_USER);
  return Must(
      database.Fetch([&](Transaction& t) -> absl::StatusOr<std::string> {
        ASSIGN_OR_RETURN(const api::Tournament about,
                         storage::AddTournament(t, draft));
        RETURN_IF_ERROR(storage::AddTask(t, about.id()));
        return about.id();
      }));
}

// A tournament of built-in bots on a server, and the same played locally.
struct HostedContest {
  // With no owner, it is the ladder's.
  HostedContest(Database& database, const Contest& contest,
                const std::string& owner) {
    stored::Header header = contest.ToHeader();
    for (stored::Agent& agent : *header.mutable_agents())
      agent.set_spec("builtin:random");
    id = AddTournament(database, header, owner);
    FragileFolder folder;
    digest = ToHex(PlayBuiltin(folder, header).tournament->digest());
    Must(ForEachFrame(folder, 0, [&](const Frame& frame) {
      absl::StrAppend(&frames[frame.match], frame.bytes);
      return absl::OkStatus();
    }));
  }

  work::ReportMatchesRequest ReportOf(const std::string& lease, int first,
                                      int last) const {
    work::ReportMatchesRequest report;
    report.set_lease(lease);
    report.set_any_order(true);
    for (int match = first; match <= last; ++match)
      *report.mutable_frames() += frames.at(match);
    return report;
  }

  std::string id;
  std::string digest;
  std::map<int, std::string> frames;  // By match.
};

}  // namespace unoref
