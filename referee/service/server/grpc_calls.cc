#include "referee/service/server/grpc_calls.h"

#include "absl/strings/match.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"
#include "referee/service/jobs/telemetry.h"
#include "referee/service/server/contest_entries.h"
#include "referee/service/server/contest_roster.h"
#include "referee/service/server/deletion.h"
#include "referee/service/server/export_import.h"
#include "unoref/service/v1/contest.grpc.pb.h"
#include "unoref/service/v1/service.grpc.pb.h"
#include "unoref/worker/v1/worker.grpc.pb.h"

namespace unoref {
namespace {

using Context = grpc::ServerContext;
using Ticket = OpenCalls::Ticket;

struct StreamLimit {
  const char* kind;
  int most;  // For each user.
};
constexpr StreamLimit kLongReads = {"watchers and exports", 32};
constexpr StreamLimit kImports = {"imports", 4};
constexpr StreamLimit kConnections = {"agents connected", 16};

// How long a stream may wait for its caller: for one message, and for a lent
// agent's name.
constexpr std::chrono::seconds kSilence(60);
constexpr std::chrono::seconds kFirstSilence(10);

// It travels in a header, percent-encoded, and clients take only 8 KiB of
// those.
constexpr size_t kMaxErrorSize = 2000;

std::string Authorization(const Context& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

// Admits the caller, does the work, and tells the operator.
grpc::Status Handle(const Service& service, const Context& context,
                    const char* method,
                    absl::FunctionRef<absl::Status(const Caller&)> answer) {
  const absl::StatusOr<Caller> caller =
      service.users.Admit(Authorization(context), method);
  const absl::Status status = caller.ok() ? answer(*caller) : caller.status();
  CountCall(method, status);
  // Reads and workers' calls are too many to tell of.
  const Access access = AccessTo(method);
  const bool reads =
      absl::StartsWith(method, "Get") || absl::StartsWith(method, "List");
  if (!status.ok() || (!reads && (access == Access::kUser ||
                                  access == Access::kAdministrator))) {
    Log("call", {{"method", method},
                 {"user", caller.ok() ? caller->name : ""},
                 {"peer", context.peer()},
                 {"code", absl::StatusCodeToString(status.code())},
                 {"error", std::string(status.message())}});
  }
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(Shortened(PrintableLines(ForCaller(status).message()),
                                kMaxErrorSize))};
}

// A call, and its response.
#define UNARY_IN(package, Method, response)                                   \
  grpc::Status Method(Context* context,                                       \
                      [[maybe_unused]] const package::Method##Request* in,    \
                      package::Method##Response* out) override {              \
    return Handle(s_, *context, #Method,                                      \
                  [&]([[maybe_unused]] const Caller& caller) {                \
                    return Assign<package::Method##Response>(response, *out); \
                  });                                                         \
  }
#define UNARY(...) UNARY_IN(api, __VA_ARGS__)

template <typename Response>
absl::Status Assign(absl::StatusOr<Response> response, Response& out) {
  ASSIGN_OR_RETURN(out, std::move(response));
  return absl::OkStatus();
}

class UsersCalls final : public api::RefereeService::Service {
 public:
  explicit UsersCalls(unoref::Service& service) : s_(service) {}

  UNARY(AddUsers, s_.users.Add(*in))
  UNARY(RevokeUser, s_.users.Revoke(*in))
  UNARY(ListUsers, s_.users.List(*in))
  UNARY(SubmitAgent, s_.submissions.Submit(caller, *in, [&] {
    return !s_.stopping && !context->IsCancelled();
  }))
  UNARY(GetSubmission, s_.submissions.Get(caller, *in))
  UNARY(ListSubmissions, s_.submissions.List(caller, *in))
  UNARY(ListAgents, s_.agents.List(*in))
  UNARY(ListVersions, s_.agents.Versions(*in))
  UNARY(GetLogs, s_.agents.Logs(caller, *in))
  UNARY(DownloadAgent, s_.agents.Download(caller, *in))
  UNARY(CreateTournament,
        s_.tournaments.Create(caller, *in, {api::Tournament::ORIGIN_USER}))
  UNARY(CancelTournament, s_.tournaments.Cancel(caller, *in))
  UNARY(ListTournaments, s_.tournaments.List(caller, *in))
  UNARY(GetTournament, s_.tournaments.Get(caller, *in))
  UNARY(ListMatches, s_.tournaments.Matches(caller, *in))
  UNARY(ListEvents, s_.tournaments.Events(caller, *in))
  UNARY(GetLadder, s_.ladder.Get(in->contest()))
  UNARY(GetServer, s_.agents.Resources())
  UNARY(Delete, unoref::Delete(s_.database, caller, *in))

  grpc::Status WatchTournament(
      Context* context, const api::WatchTournamentRequest* in,
      grpc::ServerWriter<api::WatchTournamentResponse>* out) override {
    return HandleStream(
        *context, "WatchTournament", kLongReads,
        [&](const Caller& caller, Ticket& ticket) {
          return s_.tournaments.Watch(caller, *in, [&](const auto& news) {
            return !s_.stopping &&
                   ticket.Within(kSilence, [&] { return out->Write(news); });
          });
        });
  }

  grpc::Status ExportTournament(
      Context* context, const api::ExportTournamentRequest* in,
      grpc::ServerWriter<api::ExportTournamentResponse>* out) override {
    return HandleStream(*context, "ExportTournament", kLongReads,
                        [&](const Caller& caller, Ticket& ticket) {
                          return Export(s_.database, caller, in->tournament(),
                                        [&](const auto& part) {
                                          return ticket.Within(kSilence, [&] {
                                            return out->Write(part);
                                          });
                                        });
                        });
  }

  grpc::Status ImportTournament(
      Context* context, grpc::ServerReader<api::ImportTournamentRequest>* in,
      api::ImportTournamentResponse* out) override {
    return HandleStream(
        *context, "ImportTournament", kImports,
        [&](const Caller& caller, Ticket& ticket) {
          const Limits& limits = s_.policy.limits;
          RETURN_IF_ERROR(s_.database.Transact(
              [&](Transaction& t) { return limits.CountUpload(t, caller); }));
          const auto read = [&](api::ImportTournamentRequest& part) {
            return ticket.Within(kSilence, [&] { return in->Read(&part); });
          };
          return Assign(Import(s_.database, limits, s_.scratch, caller, read),
                        *out);
        });
  }

  grpc::Status ConnectAgent(
      Context* context,
      grpc::ServerReaderWriter<api::ConnectAgentResponse,
                               api::ConnectAgentRequest>* stream) override {
    return HandleStream(
        *context, "ConnectAgent", kConnections,
        [&](const Caller& caller, Ticket& ticket) -> absl::Status {
          if (!s_.policy.plays_matches)
            return BadInput(
                "this server has --no-worker, so it cannot play a connected "
                "agent");
          api::ConnectAgentRequest first;
          ticket.Within(kFirstSilence, [&] { return stream->Read(&first); });
          ASSIGN_OR_RETURN(const storage::Version version,
                           s_.agents.Lend(caller, first.name()));
          const auto still_allowed = [&] {
            return !s_.stopping &&
                   !absl::IsUnauthenticated(
                       s_.users.Admit(Authorization(*context), "ConnectAgent")
                           .status());
          };
          const auto write = [&](const api::ConnectAgentResponse& response) {
            return ticket.Within(kSilence,
                                 [&] { return stream->Write(response); });
          };
          return s_.lent_agents.Serve(
              version, {[&](auto& request) { return stream->Read(&request); },
                        write, [&] { context->TryCancel(); }, still_allowed});
        });
  }

 private:
  grpc::Status HandleStream(
      Context& context, const char* method, StreamLimit limit,
      absl::FunctionRef<absl::Status(const Caller&, Ticket&)> answer) {
    return Handle(
        s_, context, method, [&](const Caller& caller) -> absl::Status {
          ASSIGN_OR_RETURN(const auto ticket,
                           s_.calls.Open(caller, limit.kind, limit.most,
                                         [&] { context.TryCancel(); }));
          const absl::Status status = answer(caller, *ticket);
          return ticket->status().ok() ? status : ticket->status();
        });
  }

  unoref::Service& s_;
};

class ContestCalls final : public api::ContestService::Service {
 public:
  explicit ContestCalls(unoref::Service& service) : s_(service) {}

  UNARY(CreateContest, s_.contests.Create(caller, *in))
  UNARY(AmendContest, s_.contests.Amend(caller, *in))
  UNARY(ListContests, s_.contests.List())
  UNARY(GetContest, s_.contests.Get(caller, in->contest()))
  UNARY(Enrol, unoref::Enrol(s_.database, s_.users, caller, *in))
  UNARY(SetMember, unoref::SetMember(s_.database, caller, *in))
  UNARY(ListEntries, unoref::ListEntries(s_.database, caller, in->contest()))
  UNARY(PickEntry, unoref::PickEntry(s_.database, caller, *in))
  UNARY(StartPractice,
        unoref::StartPractice(s_.database, s_.tournaments, caller, *in))
  UNARY(ExtendDeadline, unoref::ExtendDeadline(s_.database, caller, *in))
  UNARY(PlayFinal, s_.finals.Play(caller, in->contest()))
  UNARY(Disqualify, s_.finals.Disqualify(caller, *in))
  UNARY(PublishResults, s_.finals.Publish(caller, in->contest()))
  UNARY(GetGrades, s_.finals.Grades(caller, in->contest()))

 private:
  unoref::Service& s_;
};

class WorkersCalls final : public work::WorkerService::Service {
 public:
  explicit WorkersCalls(unoref::Service& service) : s_(service) {}

  UNARY_IN(work, LeaseMatches, s_.dispatcher.Lease(*in, /*own_worker=*/false))
  UNARY_IN(work, ReportMatches, Accept(*in))

 private:
  absl::StatusOr<work::ReportMatchesResponse> Accept(
      const work::ReportMatchesRequest& report) {
    RETURN_IF_ERROR(s_.collector.Accept(report, /*results=*/nullptr));
    return work::ReportMatchesResponse();
  }

  unoref::Service& s_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> MakeGrpcCalls(Service& service) {
  std::vector<std::unique_ptr<grpc::Service>> calls;
  calls.push_back(std::make_unique<UsersCalls>(service));
  calls.push_back(std::make_unique<ContestCalls>(service));
  calls.push_back(std::make_unique<WorkersCalls>(service));
  return calls;
}

}  // namespace unoref
