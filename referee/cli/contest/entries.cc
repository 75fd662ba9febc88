// Teams' entries, before the final.

#include <limits>

#include "referee/cli/contest/verbs.h"
#include "referee/cli/remote/remote_run.h"
#include "referee/platform/text/parse.h"

namespace unoref {

namespace {

// A number, NAME@NUMBER, or "latest", which is 0.
absl::StatusOr<int> ParseVersion(const std::string& text) {
  if (absl::EqualsIgnoreCase(text, "latest")) return 0;
  return ParseInt(text.substr(text.find('@') + 1), 1,
                  std::numeric_limits<int>::max());
}

std::string NoteOn(const api::Entry& entry) {
  std::vector<std::string> notes;
  if (!entry.disqualified().empty()) notes.emplace_back("disqualified");
  if (entry.set_aside()) notes.emplace_back("its last upload was set aside");
  if (entry.picked()) notes.emplace_back("picked");
  if (entry.unjudged() > 0)
    notes.push_back(absl::StrCat(entry.unjudged(), " waiting"));
  if (entry.agent().empty() && entry.refused() > 0)
    notes.push_back(absl::StrCat(entry.refused(), " refused"));
  if (!entry.frozen().empty() && entry.frozen() != entry.agent())
    notes.push_back("the final has " + entry.frozen());
  return absl::StrJoin(notes, ", ");
}

}  // namespace

absl::StatusOr<int> ShowEntries(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto all, CallContest<api::ListEntriesResponse>(
                                       arguments, api::ListEntriesRequest()));
  if (arguments.Switch("json")) return PrintAnswer(arguments, all, "");
  std::vector<std::vector<std::string>> rows = {
      {"Team", "Entry", "Handed in", ""}};
  for (const api::Entry& entry : all.entries())
    rows.push_back(
        {entry.team(), entry.agent(), entry.handed_in(), NoteOn(entry)});
  if (rows.size() > 1) PrintTable("llll", rows);
  rows = {{"No entry", "Members", ""}};
  for (const api::Entry& entry : all.missing()) {
    std::vector<std::string> members;
    for (const api::Member& member : entry.members())
      members.push_back(member.user());
    rows.push_back({entry.team(), absl::StrJoin(members, ", "), NoteOn(entry)});
  }
  if (!all.entries().empty() && rows.size() > 1) std::cout << "\n";
  if (rows.size() > 1) PrintTable("lll", rows);
  std::cout << "\nHanded in: " << all.entries_size() << " of "
            << Count(all.entries_size() + all.missing_size(), "team") << "\n";
  if (!all.assistants().empty())
    std::cout << "Assistants: "
              << Printable(absl::StrJoin(all.assistants(), ", ")) << "\n";
  return kDone;
}

absl::StatusOr<int> PickVersion(const Arguments& arguments) {
  api::PickEntryRequest request;
  request.set_team(arguments.Text("team"));
  ASSIGN_OR_RETURN(const int version,
                   arguments.Read("version", "", ParseVersion));
  request.set_version(version);
  ASSIGN_OR_RETURN(const auto picked,
                   CallContest<api::PickEntryResponse>(arguments, request));
  const api::Entry& entry = picked.entry();
  return PrintAnswer(
      arguments, entry,
      absl::StrCat("The entry of ", entry.team(), " is ",
                   entry.picked() ? "" : "its latest accepted version: ",
                   entry.agent().empty() ? "none yet" : entry.agent()));
}

absl::StatusOr<int> Practise(const Arguments& arguments) {
  api::StartPracticeRequest request;
  request.set_request_id(RandomId());
  request.set_team(arguments.Text("team"));
  request.set_baseline(arguments.Text("baseline"));
  ASSIGN_OR_RETURN(const auto begun,
                   CallContest<api::StartPracticeResponse>(arguments, request));
  api::GetTournamentRequest ask;
  ask.set_tournament(begun.tournament().id());
  std::cerr << "Tournament "
            << Printable(ask.tournament() + ". " + begun.tournament().title())
            << "\n";
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  RETURN_IF_ERROR(Follow(*client, ask.tournament()));
  ASSIGN_OR_RETURN(const auto result, client->Call<api::GetTournamentResponse>(
                                          ask, kServerPatience));
  PrintRemoteSummary(result, arguments);
  return result.summary().complete() ? kDone : kInterrupted;
}

absl::StatusOr<int> GiveMoreTime(const Arguments& arguments) {
  if (!arguments.Has("until"))
    return BadInput(
        "say how long it has, as in: --until '2027-03-03 17:00 Europe/Berlin'");
  api::ExtendDeadlineRequest request;
  request.set_team(arguments.Text("team"));
  ASSIGN_OR_RETURN(*request.mutable_until(),
                   arguments.Read("until", "", ParseDateTime));
  return CallForAct<api::ExtendDeadlineResponse>(arguments, request);
}

}  // namespace unoref
