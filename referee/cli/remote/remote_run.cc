#include "referee/cli/remote/remote_run.h"

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <set>
#include <thread>

#include "absl/strings/match.h"
#include "referee/agents/source/local_spec.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/machine_use.h"
#include "referee/cli/local/new_run.h"
#include "referee/cli/local/progress.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/names.h"
#include "replay/results/summary_text.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

absl::StatusOr<int> PrintResult(Client& client, const std::string& id,
                                const Arguments& arguments) {
  api::GetTournamentRequest request;
  request.set_tournament(id);
  ASSIGN_OR_RETURN(const auto result, client.Call<api::GetTournamentResponse>(
                                          request, kServerPatience));
  PrintRemoteSummary(result, arguments);
  if (!result.summary().complete())
    return absl::CancelledError("tournament " + id + " was cancelled");
  if (const Value* out = arguments.Find("out")) {
    RETURN_IF_ERROR(ExportTo(client, id, out->path()).status());
  } else {
    std::cerr << "\nFor its log: unoref export " << Printable(id) << "\n";
  }
  return kDone;
}

}  // namespace

api::CreateTournamentRequest MakeRequest(const stored::Header& header,
                                         const Arguments& arguments) {
  api::CreateTournamentRequest request;
  request.set_request_id(RandomId());
  for (const Value& agent : arguments.All("agent"))
    request.add_agents(agent.text);
  request.set_all(arguments.Switch("all"));
  *request.mutable_schedule() = header.schedule();
  if (!arguments.Has("stages")) request.mutable_schedule()->clear_stages();
  *request.mutable_rules() = header.rules();
  if (arguments.Has("seed") || arguments.Has("secret-file"))
    request.set_secret(header.secret());
  request.set_beacon(header.beacon());
  request.set_title(header.title());
  request.set_move_time_micros(header.move_time_micros());
  request.set_start_time_micros(header.start_time_micros());
  request.set_match_time_micros(header.match_time_micros());
  request.set_fault_limit(header.fault_limit());
  if (arguments.Has("strict")) request.set_strict(header.strict());
  request.set_dry_run(arguments.Switch("dry-run"));
  return request;
}

absl::Status Follow(Client& client, const std::string& id) {
  Progress progress(0, /*enabled=*/true);
  const SteadyClock clock;
  const Duration began = clock.Now();
  api::WatchTournamentRequest request;
  request.set_tournament(id);
  std::set<std::string> told;
  WaitPrinter queue;
  bool waiting = false;
  for (Duration heard = began;; std::this_thread::sleep_for(200ms)) {
    const auto stream = client.Open(request);
    stream->EndWrites();
    for (api::WatchTournamentResponse news; stream->Read(news);
         waiting = false) {
      heard = clock.Now();
      for (const std::string& notice : news.notices()) {
        if (told.insert(notice).second) progress.Say(notice);
      }
      if (const std::string line =
              queue.Update(DescribeWait(news.tournament()));
          !line.empty())
        progress.Say(line);
      progress.Draw(news.tournament().finished(), news.tournament().size(),
                    heard - began);
    }
    absl::Status status = stream->Finish();
    if (!absl::IsUnavailable(status) || clock.Now() - heard > kServerPatience)
      return status;
    if (!std::exchange(waiting, true))
      progress.Say(absl::StrCat("Waiting, since ", status.message()));
  }
}

void WarnOfUsedSecret(const Arguments& arguments,
                      const std::string& tournament) {
  // A seed is meant to be used again.
  if (tournament.empty() || !arguments.Has("secret-file")) return;
  std::cerr << Wrapped("Warning: tournament " + Printable(tournament) +
                           " had this secret, and a finished tournament's log "
                           "makes its secret public. A bot may know these "
                           "deals. For a new one: unoref secret FILE",
                       80)
            << "\n";
}

bool IsForServer(const Arguments& arguments) {
  if (arguments.Has("server") || arguments.Switch("all")) return true;
  const char* server = std::getenv("UNOREF_SERVER");
  if (server == nullptr || *server == '\0') return false;
  for (const char* flag : {"out", "shard", "debug", "sandbox"}) {
    if (arguments.Has(flag)) return false;
  }
  bool local = arguments.Has("secret-file");
  for (const Value& value : arguments.All("agent")) {
    const std::string spec =
        SplitName(value.text).value_or(stored::Agent()).spec();
    const auto variant = FolderVariant::Split(spec, value.directory);
    std::error_code error;
    if (spec.find_first_of(":/") == std::string::npos &&
        (!variant || variant->could_be_version()) &&
        !std::filesystem::is_directory(
            std::filesystem::path(value.directory) / spec, error)) {
      return true;
    }
    local = local || !absl::StartsWithIgnoreCase(spec, "builtin:");
  }
  return !local;
}

absl::StatusOr<int> RunOnServer(const stored::Header& header,
                                const Arguments& arguments) {
  if (arguments.Switch("debug"))
    return BadInput("--debug is not for a server; debug the bot's folder here");
  if (const Value* out = arguments.Find("out"))
    RETURN_IF_ERROR(NewRunFolder::Check(out->path()));
  for (const Flag& flag : MachineUseFlags())
    arguments.SayUnused(flag.name, "a server's workers choose it");
  for (const char* flag : {"bot-memory", "bot-cores", "runtime"})
    arguments.SayUnused(flag, "a server's operator chooses it");
  for (const char* flag : {"keep-going", "sandbox"}) {
    if (!arguments.Switch(flag)) {
      arguments.SayUnused(flag, "on a server it is always on");
    }
  }
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(auto created, client->Call<api::CreateTournamentResponse>(
                                     MakeRequest(header, arguments)));
  WarnOfUsedSecret(arguments, created.secret_used_in());
  // Any secret will do to describe the schedule.
  created.mutable_header()->set_secret(header.secret());
  ASSIGN_OR_RETURN(const auto plan, Plan::Make(created.header()));
  if (arguments.Switch("dry-run")) {
    for (const std::string& notice : created.notices())
      std::cerr << Printable(notice) << "\n";
    PrintDryRun(Tournament(*plan), arguments.Switch("json"));
    return kDone;
  }
  const std::string& id = created.tournament().id();
  std::cerr << DescribeSchedule(Tournament(*plan)) << "Tournament  "
            << Printable(id)
            << " (it goes on after Ctrl-C; to stop it: unoref cancel "
            << Printable(id) << ")\nCommitment  "
            << Printable(created.commitment()) << "\n";
  RETURN_IF_ERROR(Follow(*client, id));
  return PrintResult(*client, id, arguments);
}

}  // namespace unoref
