// The verbs of `unoref contest`.

#pragma once

#include <iostream>
#include <vector>

#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "replay/transcript/json.h"
#include "unoref/service/v1/contest.pb.h"
namespace unoref {

// `run_flags` are the keys of a tournament file.
absl::StatusOr<int> CreateContest(const Arguments& given,
                                  const std::vector<Flag>& run_flags);
absl::StatusOr<int> AmendContest(const Arguments& given,
                                 const std::vector<Flag>& run_flags);
absl::StatusOr<int> ListContests(const Arguments& arguments);
absl::StatusOr<int> ShowContest(const Arguments& arguments);

absl::StatusOr<int> EnrolRoster(const Arguments& arguments);
absl::StatusOr<int> MoveMember(const Arguments& arguments);
absl::StatusOr<int> AppointAssistant(const Arguments& arguments);
absl::StatusOr<int> DropMember(const Arguments& arguments);

absl::StatusOr<int> ShowEntries(const Arguments& arguments);
absl::StatusOr<int> PickVersion(const Arguments& arguments);
absl::StatusOr<int> Practise(const Arguments& arguments);
absl::StatusOr<int> GiveMoreTime(const Arguments& arguments);

absl::StatusOr<int> PlayFinal(const Arguments& arguments);
absl::StatusOr<int> DisqualifyTeam(const Arguments& arguments);
absl::StatusOr<int> PublishResults(const Arguments& arguments);
absl::StatusOr<int> PrintGrades(const Arguments& arguments);
absl::StatusOr<int> ExportContest(const Arguments& arguments);

// One call about the contest that the arguments name.
template <typename Response, typename Request>
absl::StatusOr<Response> CallContest(const Arguments& arguments,
                                     Request request) {
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  request.set_contest(arguments.Text("contest"));
  return client->Call<Response>(request);
}

// Prints the response as JSON if that is asked for, and otherwise the text.
inline int PrintAnswer(const Arguments& arguments,
                       const google::protobuf::Message& response,
                       const std::string& text) {
  std::cout << (arguments.Switch("json") ? Dump(ToJson(response))
                                         : PrintableLines(text))
            << "\n";
  return kDone;
}

// Makes a call that answers with what it put in the history, and prints that.
template <typename Response, typename Request>
absl::StatusOr<int> CallForAct(const Arguments& arguments,
                               const Request& request) {
  ASSIGN_OR_RETURN(const auto response,
                   CallContest<Response>(arguments, request));
  return PrintAnswer(arguments, response, response.act());
}

// The results as a table for a terminal.
std::string ResultsText(const api::GetContestResponse& contest);

}  // namespace unoref
