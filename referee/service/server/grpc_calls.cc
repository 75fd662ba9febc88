#include "referee/service/server/grpc_calls.h"

#include "absl/cleanup/cleanup.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"
#include "referee/service/server/export_import.h"
#include "referee/service/server/telemetry.h"
#include "unoref/service/v1/service.grpc.pb.h"
#include "unoref/worker/v1/worker.grpc.pb.h"

namespace unoref {
namespace {

using Context = grpc::ServerContext;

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
  if (!status.ok() || access == Access::kUser ||
      access == Access::kAdministrator) {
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
  UNARY(SubmitAgent, s_.agents.Submit(caller, *in))
  UNARY(ListAgents, s_.agents.List(*in))
  UNARY(ListVersions, s_.agents.Versions(*in))
  UNARY(GetLogs, s_.agents.Logs(caller, *in))
  UNARY(DownloadAgent, s_.agents.Download(caller, *in))
  UNARY(CreateTournament,
        s_.tournaments.Create(caller, *in, api::Tournament::ORIGIN_USER))
  UNARY(CancelTournament, s_.tournaments.Cancel(caller, *in))
  UNARY(ListTournaments, s_.tournaments.List(*in))
  UNARY(GetTournament, s_.tournaments.Get(*in))
  UNARY(ListMatches, s_.tournaments.Matches(*in))
  UNARY(ListEvents, s_.tournaments.Events(*in))
  UNARY(GetLadder, s_.ladder.Get())

  grpc::Status WatchTournament(
      Context* context, const api::WatchTournamentRequest* in,
      grpc::ServerWriter<api::WatchTournamentResponse>* out) override {
    return HandleLongRead(*context, "WatchTournament", [&] {
      return s_.tournaments.Watch(*in, [&](const auto& news) {
        return !s_.stopping && out->Write(news);
      });
    });
  }

  grpc::Status ExportTournament(
      Context* context, const api::ExportTournamentRequest* in,
      grpc::ServerWriter<api::ExportTournamentResponse>* out) override {
    return HandleLongRead(*context, "ExportTournament", [&] {
      return Export(s_.database, in->tournament(),
                    [&](const auto& part) { return out->Write(part); });
    });
  }

  grpc::Status ImportTournament(
      Context* context, grpc::ServerReader<api::ImportTournamentRequest>* in,
      api::ImportTournamentResponse* out) override {
    return Handle(s_, *context, "ImportTournament", [&](const Caller& caller) {
      RETURN_IF_ERROR(s_.agents.CountUpload(caller));
      const auto held = imports_.Await(caller.name);
      return Assign(Import(s_.database, s_.settings.limits, s_.settings.scratch,
                           caller, [&](auto& part) { return in->Read(&part); }),
                    *out);
    });
  }

  grpc::Status ConnectAgent(
      Context* context,
      grpc::ServerReaderWriter<api::ConnectAgentResponse,
                               api::ConnectAgentRequest>* stream) override {
    return Handle(
        s_, *context, "ConnectAgent",
        [&](const Caller& caller) -> absl::Status {
          if (!s_.settings.has_worker) {
            return BadInput(
                "this server has --no-worker, so it cannot play a connected "
                "agent");
          }
          api::ConnectAgentRequest first;
          stream->Read(&first);
          ASSIGN_OR_RETURN(const storage::Version version,
                           s_.agents.Lend(caller, first.name()));
          const auto still_allowed = [&] {
            return !s_.stopping &&
                   !absl::IsUnauthenticated(
                       s_.users.Admit(Authorization(*context), "ConnectAgent")
                           .status());
          };
          return s_.lent_agents.Serve(
              version,
              {[&](auto& request) { return stream->Read(&request); },
               [&](const auto& response) { return stream->Write(response); },
               [&] { context->TryCancel(); }, still_allowed});
        });
  }

 private:
  // Callers with no token must not take all the threads.
  grpc::Status HandleLongRead(const Context& context, const char* method,
                              absl::FunctionRef<absl::Status()> answer) {
    const absl::Cleanup leave = [&] { --long_reads_; };
    const bool room = ++long_reads_ <= kMaxCalls / 4;
    return Handle(s_, context, method, [&](const Caller&) {
      return room
                 ? answer()
                 : absl::UnavailableError("too many are watching or exporting");
    });
  }

  unoref::Service& s_;
  KeyedLock imports_{kMaxCalls};
  std::atomic<int> long_reads_ = 0;
};

class WorkersCalls final : public work::WorkerService::Service {
 public:
  explicit WorkersCalls(unoref::Service& service) : s_(service) {}

  UNARY_IN(work, LeaseMatches, s_.scheduler.Lease(*in, /*own_worker=*/false))
  UNARY_IN(work, ReportMatches, s_.scheduler.Accept(*in, /*results=*/nullptr))

 private:
  unoref::Service& s_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> MakeGrpcCalls(Service& service) {
  std::vector<std::unique_ptr<grpc::Service>> calls;
  calls.push_back(std::make_unique<UsersCalls>(service));
  calls.push_back(std::make_unique<WorkersCalls>(service));
  return calls;
}

}  // namespace unoref
