#include <iostream>

#include "absl/strings/str_join.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/text/parse.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<int> DeleteOnServer(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const int kind,
                   ParseChoice("kind", arguments.Text("kind"),
                               {"tournament", "version", "user", "contest"}));
  api::DeleteRequest request;
  *(kind == 0   ? request.mutable_tournament()
    : kind == 1 ? request.mutable_version()
    : kind == 2 ? request.mutable_user()
                : request.mutable_contest()) = arguments.Text("which");
  request.set_dry_run(arguments.Switch("dry-run"));
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  ASSIGN_OR_RETURN(const auto gone, client->Call<api::DeleteResponse>(request));
  if (arguments.Switch("json")) {
    std::cout << Dump(ToJson(gone)) << "\n";
    return kDone;
  }
  std::cout << (request.dry_run() ? "This would delete " : "Deleted ")
            << Count(gone.bytes(), "byte") << ":\n";
  for (const auto& [label, items] : {std::pair("the user ", &gone.users()),
                                     {"the contest ", &gone.contests()},
                                     {"versions: ", &gone.versions()},
                                     {"tournaments: ", &gone.tournaments()}}) {
    if (!items->empty())
      std::cout << "  "
                << Wrapped(label + Printable(absl::StrJoin(*items, ", ")), 76,
                           "    ")
                << "\n";
  }
  if (const auto& kept = gone.kept_tournaments(); !kept.empty()) {
    std::cout << Wrapped(
                     "These tournaments stay, since other users' agents played "
                     "in them: " +
                         Printable(absl::StrJoin(kept, ", ")),
                     80)
              << "\n";
  }
  return kDone;
}

}  // namespace

Command DeleteCommand() {
  return {"delete",
          "Remove a tournament, version, user or contest from a server",
          {{"kind", Flag::Type::kOperand, "KIND",
            "tournament, version, user or contest"},
           {"which", Flag::Type::kOperand, "WHICH",
            "Its ID, its NAME@VERSION, or its name"},
           {"dry-run", Flag::Type::kSwitch, "",
            "Say what would be deleted, and stop"},
           ServerFlag(),
           JsonFlag()},
          DeleteOnServer};
}

}  // namespace unoref
