#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/text/display.h"
#include "replay/results/summary_text.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<std::optional<Hash>> ReadHash(const Arguments& arguments,
                                             const std::string& name) {
  if (!arguments.Has(name)) return std::nullopt;
  ASSIGN_OR_RETURN(const Hash hash, arguments.Read(name, "", ParseHash));
  return hash;
}

void CheckPublished(const RunState& state, const std::optional<Hash>& seal,
                    const std::optional<Hash>& commitment,
                    std::vector<Problem>& problems) {
  const auto differs = [&](const char* what, const Hash& own,
                           const Hash& given) {
    if (own == given) return;
    problems.push_back({.file = kRunFile,
                        .reason = absl::StrCat("the ", what, " is ", ToHex(own),
                                               ", not ", ToHex(given))});
  };
  if (commitment) differs("commitment", state.plan->commitment, *commitment);
  if (seal && state.file.matches_hash()) {
    differs("seal", state.file.seal(), *seal);
  } else if (seal) {
    problems.push_back({.file = kRunFile,
                        .reason = "the run is unfinished, so it has no seal"});
  }
}

Json AuditJson(const Audit& audit, bool complete) {
  Json json = {{"ok", audit.problems.empty()}, {"complete", complete}};
  if (const auto& state = audit.state) {
    const Json summary = ToJson(MakeReport(*state, {}).summary());
    for (const char* field : {"matches", "digest", "seal", "commitment"})
      json[field] = summary[field];
    json["beacon"] = state->plan->header.beacon();
  }
  for (const Problem& problem : audit.problems) {
    Json entry = {{"file", problem.file}};
    if (problem.match > 0) entry["match"] = problem.match;
    if (problem.event > 0) entry["event"] = problem.event;
    entry["reason"] = problem.reason;
    json["problems"].push_back(entry);
  }
  return json;
}

void PrintText(const Audit& audit) {
  if (!audit.problems.empty() || !audit.state) {
    std::cout << "The log does not verify:\n";
    for (const Problem& problem : audit.problems) {
      std::cout << "  " << Printable(problem.ToText()) << "\n";
    }
    if (audit.problems.size() >= kMaxProblems)
      std::cout << "  and maybe more\n";
    return;
  }
  const RunState& state = *audit.state;
  std::cout << "Verified " << Count(state.tournament->matches(), "match")
            << ": every event follows from the secret and the inputs.\n"
            << DescribeSchedule(*state.tournament);
  if (audit.complete()) {
    std::cout << "Digest      " << ToHex(state.tournament->digest())
              << "\nSeal        " << ToHex(state.file.seal()) << "\n";
  } else {
    std::cout
        << "The run is incomplete: it is checked only as far as it goes.\n";
  }
  std::cout << "Commitment  " << ToHex(state.plan->commitment) << "\n";
  if (const std::string& beacon = state.plan->header.beacon();
      !beacon.empty()) {
    std::cout << "Beacon      " << Printable(beacon) << "\n";
  }
}

absl::StatusOr<int> Verify(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto seal, ReadHash(arguments, "seal"));
  ASSIGN_OR_RETURN(const auto commitment, ReadHash(arguments, "commitment"));
  ASSIGN_OR_RETURN(const auto folder,
                   DiskFolder::Open(arguments.Text("folder")));
  ASSIGN_OR_RETURN(Audit audit, AuditFolder(*folder));
  const bool complete = audit.complete();
  if (audit.state) {
    audit.state->tournament->CountStragglers();
    CheckPublished(*audit.state, seal, commitment, audit.problems);
  }
  if (arguments.Switch("json")) {
    std::cout << Dump(AuditJson(audit, complete)) << "\n";
  } else {
    PrintText(audit);
  }
  return audit.problems.empty() ? kDone : kCheckFailed;
}

}  // namespace

Command VerifyCommand() {
  return {"verify",
          "Play every match again from the log, and check it",
          {RunFolderOperand(),
           {"seal", Flag::Type::kText, "HASH", "The seal that was published"},
           {"commitment", Flag::Type::kText, "HASH",
            "The commitment that was published before play"},
           JsonFlag()},
          Verify};
}

}  // namespace unoref
