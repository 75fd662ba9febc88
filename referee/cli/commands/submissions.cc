#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

std::string DescribeState(const api::Submission& submission) {
  static constexpr std::array kSteps = {"", "it is no bot's archive",
                                        "it did not build", "it did not start",
                                        "it failed the check"};
  switch (submission.state()) {
    case api::Submission::STATE_WAITING:
      return submission.queue_place() > 0 ? DescribeWait(submission)
                                          : "Waiting for a worker";
    case api::Submission::STATE_BUILDING:
      return "Being built and checked";
    case api::Submission::STATE_ACCEPTED:
      return "Accepted as " + submission.agent();
    case api::Submission::STATE_REFUSED:
      return absl::StrCat("Refused: ",
                          kSteps[std::clamp<int>(submission.failed_step(), 0,
                                                 kSteps.size() - 1)]);
    default:
      return "Set aside, since workers kept failing at it";
  }
}

absl::StatusOr<int> ShowSubmissions(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  const bool json = arguments.Switch("json");
  if (arguments.Has("id")) {
    api::GetSubmissionRequest request;
    request.set_submission(arguments.Text("id"));
    ASSIGN_OR_RETURN(const auto found,
                     client->Call<api::GetSubmissionResponse>(request));
    std::cout << (json ? Dump(ToJson(found))
                       : PrintableLines(found.output() +
                                        DescribeState(found.submission())))
              << "\n";
    return kDone;
  }
  ASSIGN_OR_RETURN(const auto all, CallForAll<api::ListSubmissionsResponse>(
                                       *client, api::ListSubmissionsRequest()));
  std::vector<std::vector<std::string>> rows = {
      {"ID", "Agent", "Owner", "Stored", "State"}};
  for (const api::Submission& each : all.submissions())
    rows.push_back({each.id(), each.name(), each.owner(), each.created(),
                    DescribeState(each)});
  if (json) {
    std::cout << Dump({{"submissions", ToJson(all)["submissions"]}}) << "\n";
  } else {
    PrintTable("rllll", rows);
  }
  return kDone;
}

}  // namespace

Command SubmissionsCommand() {
  return {"submissions",
          "List your submissions to a server, or show one's output",
          {{"id", Flag::Type::kOptionalOperand, "ID",
            "A submission, from that list"},
           ServerFlag(),
           JsonFlag()},
          ShowSubmissions};
}

}  // namespace unoref
