// Saying who is in a contest.

#include "referee/cli/contest/roster_file.h"
#include "referee/cli/contest/verbs.h"
#include "referee/cli/local/summary.h"

namespace unoref {

namespace {

absl::StatusOr<int> ChangeMember(const Arguments& arguments,
                                 api::SetMemberRequest request) {
  request.set_user(arguments.Text("user"));
  return CallForAct<api::SetMemberResponse>(arguments, request);
}

}  // namespace

absl::StatusOr<int> EnrolRoster(const Arguments& arguments) {
  const std::string url(absl::StripSuffix(arguments.Text("url"), "/"));
  if (arguments.Has("url") && !url.starts_with("http://") &&
      !url.starts_with("https://"))
    return BadInput("--url: ", Quoted(url),
                    " does not begin with http:// or https://");
  ASSIGN_OR_RETURN(const api::EnrolRequest request,
                   ReadRosterFile(arguments.Text("roster")));
  ASSIGN_OR_RETURN(const auto done,
                   CallContest<api::EnrolResponse>(arguments, request));
  Json users;
  Json sheet;
  std::vector<std::vector<std::string>> rows;
  int without_token = 0;
  for (const api::EnrolResponse::Enrolled& enrolled : done.enrolled()) {
    const api::Member& member = enrolled.member();
    const std::string& token = enrolled.token();
    Json more = {
        {"email", member.email()}, {"team", member.team()}, {"token", token}};
    // After the #, so that the token reaches no proxy's log.
    const std::string link =
        absl::StrCat(url, "/#/contests/", arguments.Text("contest"),
                     token.empty() ? "" : "?token=", token);
    if (!url.empty()) more["link"] = link;
    users.emplace_back(Json{{"name", member.user()}}).update(more);
    sheet.emplace_back(Json{{"user", member.user()}, {"name", member.name()}})
        .update(more);
    rows.push_back({member.user(), member.team(), url.empty() ? token : link});
    without_token += token.empty() ? 1 : 0;
  }
  if (arguments.Switch("json")) {
    std::cout << Dump({{"users", users}}) << "\n";
  } else if (arguments.Switch("csv")) {
    std::cout << Csv(sheet);
  } else {
    PrintTable("lll", rows);
  }
  for (const std::string& notice : done.notices())
    std::cerr << Printable(notice) << "\n";
  std::cerr << "The roster has " << Count(done.enrolled_size(), "member")
            << ", " << WithCommas(done.added()) << " of them new.\n";
  if (without_token > 0) {
    std::cerr << "No token is shown for " << Count(without_token, "user")
              << " whose token is from elsewhere, or is revoked.\n";
  }
  return kDone;
}

absl::StatusOr<int> MoveMember(const Arguments& arguments) {
  api::SetMemberRequest request;
  request.set_team(arguments.Text("team"));
  return ChangeMember(arguments, request);
}

absl::StatusOr<int> AppointAssistant(const Arguments& arguments) {
  api::SetMemberRequest request;
  request.set_assistant(true);
  return ChangeMember(arguments, request);
}

absl::StatusOr<int> DropMember(const Arguments& arguments) {
  return ChangeMember(arguments, {});
}

}  // namespace unoref
