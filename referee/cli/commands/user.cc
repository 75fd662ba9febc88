#include <iostream>

#include "absl/strings/match.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::Status AddUsers(Client& client, const Arguments& arguments) {
  api::AddUsersRequest request;
  request.set_request_id(RandomId());
  request.set_worker(arguments.Switch("worker"));
  for (const Value& name : arguments.All("names")) {
    for (const char* ending :
         {".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods"}) {
      if (absl::EndsWithIgnoreCase(name.text, ending))
        return BadInput(Quoted(name.text),
                        " looks like a file; add a roster with: unoref contest "
                        "enrol CONTEST FILE");
    }
    request.add_names(name.text);
  }
  ASSIGN_OR_RETURN(const auto added,
                   client.Call<api::AddUsersResponse>(request));
  Json json;
  std::vector<std::vector<std::string>> rows;
  for (const api::User& user : added.users()) {
    json["users"].push_back({{"name", user.name()}, {"token", user.token()}});
    rows.push_back({user.name(), user.token()});
  }
  if (arguments.Switch("json")) {
    std::cout << Dump(json) << "\n";
  } else {
    PrintTable("ll", rows);
    std::cerr << "Hand these out now: the server keeps only their hashes.\n";
  }
  return absl::OkStatus();
}

absl::Status RevokeUsers(Client& client, const Arguments& arguments) {
  if (!arguments.Has("names"))
    return BadInput("give 1 or more names, as in: unoref user revoke ada");
  const std::vector<Value>& names = arguments.All("names");
  api::RevokeUserRequest request;
  // A server of version 0.1 knows only `name`.
  for (const Value& name : names)
    *(names.size() == 1 ? request.mutable_name() : request.add_names()) =
        name.text;
  RETURN_IF_ERROR(client.Call<api::RevokeUserResponse>(request).status());
  Json json;
  for (const Value& name : names) {
    json["revoked"].push_back(name.text);
    std::cerr << "Revoked the token of " << Printable(name.text) << "\n";
  }
  if (arguments.Switch("json")) std::cout << Dump(json) << "\n";
  return absl::OkStatus();
}

absl::Status ListUsers(Client& client, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto all, CallForAll<api::ListUsersResponse>(
                                       client, api::ListUsersRequest()));
  std::vector<std::vector<std::string>> rows;
  for (const api::User& user : all.users()) {
    rows.push_back({user.name(), user.alias(), user.worker() ? "worker" : "",
                    user.revoked() ? "revoked" : ""});
  }

  if (arguments.Switch("json")) {
    std::cout << Dump({{"users", ToJson(all)["users"]}}) << "\n";
  } else {
    PrintTable("llll", rows);
  }
  return absl::OkStatus();
}

absl::StatusOr<int> ManageUsers(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const int verb, ParseChoice("verb", arguments.Text("verb"),
                                               {"add", "revoke", "list"}));
  const auto act = std::array{AddUsers, RevokeUsers, ListUsers}[verb];
  if (act != AddUsers) arguments.SayUnused("worker", "only add makes tokens");
  if (act == ListUsers && arguments.Has("names")) {
    std::cerr << "The names have no effect, since list shows every user\n";
  }
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  RETURN_IF_ERROR(act(*client, arguments));
  return kDone;
}

}  // namespace

Command UserCommand() {
  return {"user",
          "Make, revoke and list a server's tokens",
          {{"verb", Flag::Type::kOperand, "VERB", "add, revoke or list"},
           {"names", Flag::Type::kOptionalOperands, "NAME",
            "The users to add or revoke, by name or email address"},
           {"worker", Flag::Type::kSwitch, "",
            "Make tokens for `unoref worker`, not for people"},
           ServerFlag(),
           JsonFlag()},
          ManageUsers};
}

}  // namespace unoref
