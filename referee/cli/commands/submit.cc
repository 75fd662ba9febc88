#include <iostream>
#include <thread>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/remote/remote.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<api::SubmitAgentResponse> AwaitVerdict(Client& client,
                                                      const std::string& id) {
  api::GetSubmissionRequest request;
  request.set_submission(id);
  WaitPrinter queue;
  for (int wait_ms = 20;; wait_ms += 10) {
    ASSIGN_OR_RETURN(const auto found, client.Call<api::GetSubmissionResponse>(
                                           request, kServerPatience));
    const api::Submission& submission = found.submission();
    if (IsJudged(submission)) return ToVerdict(found);
    if (const std::string line = queue.Update(DescribeWait(submission));
        !line.empty())
      std::cerr << line << "\n";
    // The further back it is, the less there is to ask.
    std::this_thread::sleep_for(std::chrono::milliseconds(std::min(
        std::min(wait_ms, 250) + 100 * submission.queue_place(), 5000)));
  }
}

absl::StatusOr<int> Submit(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  const auto server =
      client->Call<api::GetServerResponse>(api::GetServerRequest());
  // One of version 0.1 does not know that call.
  if (!absl::IsUnimplemented(server.status())) RETURN_IF_ERROR(server.status());
  const std::string path = arguments.Text("path");
  api::SubmitAgentRequest request;
  ASSIGN_OR_RETURN(
      *request.mutable_upload(),
      PackAgent(path, server.ok() ? std::clamp(server->bot_size_mib(), 1,
                                               kMaxUploadMebibytes)
                                  : kDefaultUploadMebibytes));
  request.set_name(ReadAgentName(arguments, UploadStem(path)));
  request.set_request_id(RandomId());
  request.set_no_wait(true);
  request.set_contest(arguments.Text("contest"));
  request.set_team(arguments.Text("team"));
  if (arguments.Has("contest")) {
    if (!server.ok() || request.contest().empty())
      return BadInput("--contest: there is no such contest on this server");
    arguments.SayUnused("name", "an entry is named after its team");
  }
  std::cerr << "Sending " << Printable(request.name())
            << " to be built and checked\n";
  ASSIGN_OR_RETURN(auto response,
                   client->Call<api::SubmitAgentResponse>(request));
  const std::string notice = response.notice();
  if (response.verdict() == response.VERDICT_UNSPECIFIED) {
    const std::string id = response.submission().id();
    std::cerr << "Stored as submission " << Printable(id)
              << "; to see it later: unoref submissions " << Printable(id)
              << "\n";
    if (!arguments.Switch("no-wait")) {
      ASSIGN_OR_RETURN(response, AwaitVerdict(*client, id));
    }
  }
  std::cerr << PrintableLines(response.output());
  if (!notice.empty()) {
    response.set_notice(notice);
    std::cerr << Printable(notice) << "\n";
  }
  if (arguments.Switch("json")) {
    std::cout << Dump(ToJson(response)) << "\n";
  } else if (!response.agent().empty()) {
    std::cout << Printable(response.agent()) << "\n";
  }
  if (response.verdict() <= response.VERDICT_ACCEPTED) return kDone;
  std::cerr << "It was refused, and only this output is kept.\n";
  return response.verdict() == response.VERDICT_FAILED_CHECK ? kCheckFailed
                                                             : kBadInput;
}

}  // namespace

Command SubmitCommand() {
  return {"submit",
          "Send a bot to a server, which builds and checks it",
          {{"path", Flag::Type::kOperand, "DIR",
            "The bot's folder, or a zip or a tar of it"},
           AgentNameFlag(),
           {"contest", Flag::Type::kText, "NAME",
            "The contest in which it is your team's entry"},
           TeamFlag(),
           {"no-wait", Flag::Type::kSwitch, "",
            "Return once it is stored, without the verdict"},
           ServerFlag(),
           JsonFlag()},
          Submit};
}

}  // namespace unoref
