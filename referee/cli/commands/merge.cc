#include <iostream>
#include <map>

#include "absl/strings/str_join.h"
#include "google/protobuf/util/message_differencer.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/local/summary.h"
#include "referee/platform/text/display.h"
#include "referee/play/log/segment.h"

namespace unoref {
namespace {

struct Shard {
  std::string path;
  Hash digest;
  std::chrono::microseconds played;
};

struct Shards {
  stored::Header header;  // Of the first one given.
  std::map<int, Shard> by_index;
};

// Returns the first field in which two shards' tournaments differ, or "".
std::string FindDifference(stored::Header a, stored::Header b) {
  for (stored::Header* header : {&a, &b}) {
    header->mutable_schedule()->mutable_shard()->clear_index();
    // Each machine may keep the agents and the runtimes where it likes.
    header->clear_runtimes();
    for (stored::Agent& agent : *header->mutable_agents()) {
      agent.clear_directory();
    }
  }
  for (int i = 0; i < stored::Header::descriptor()->field_count(); ++i) {
    const auto* field = stored::Header::descriptor()->field(i);
    if (!google::protobuf::util::MessageDifferencer().CompareWithFields(
            a, b, {field}, {field})) {
      return std::string(field->name());
    }
  }
  return "";
}

absl::Status AddShard(const std::string& path, Shards& shards) {
  ASSIGN_OR_RETURN(const RunState state, ReadSoundRun(path));
  const stored::Header& header = state.plan->header;
  if (!header.schedule().has_shard()) {
    return BadInput(path,
                    " is a whole run, not one made with --shard; give only the "
                    "shards' folders");
  }
  if (shards.by_index.empty()) shards.header = header;
  if (const std::string field = FindDifference(shards.header, header);
      !field.empty()) {
    return BadInput(path, " and ", shards.by_index.begin()->second.path,
                    " are shards of different tournaments: they differ in ",
                    field);
  }
  if (!state.file.matches_hash()) {
    return BadInput(path, " is unfinished; first run: unoref resume ",
                    ShellWord(path));
  }
  const Shard shard = {path, state.tournament->digest(), state.file.played()};
  const auto [kept, is_new] =
      shards.by_index.emplace(header.schedule().shard().index(), shard);
  if (!is_new) {
    std::cerr << Printable(absl::StrCat("Leaving out ", path,
                                        ": it repeats the shard in ",
                                        kept->second.path,
                                        kept->second.digest == shard.digest
                                            ? ""
                                            : ", with other results"))
              << "\n";
  }
  return absl::OkStatus();
}

absl::Status CheckNoneMissing(const Shards& shards) {
  const int count = shards.header.schedule().shard().count();
  std::vector<std::string> missing;
  for (int index = 0; index < count; ++index) {
    if (!shards.by_index.contains(index)) {
      missing.push_back(absl::StrCat(index, "/", count));
    }
  }
  if (missing.empty()) return absl::OkStatus();
  if (missing.size() > 100) {
    missing[100] = absl::StrCat("and ", missing.size() - 100, " more");
    missing.resize(101);
  }
  return BadInput("missing shards: ", absl::StrJoin(missing, ", "),
                  "; play each with --shard, and merge again");
}

absl::StatusOr<RunState> Join(const Shards& shards, DiskFolder& out) {
  std::chrono::microseconds played{0};
  for (const auto& [index, shard] : shards.by_index) {
    played += shard.played;
    ASSIGN_OR_RETURN(const auto folder, DiskFolder::Open(shard.path));
    ASSIGN_OR_RETURN(const std::vector<std::string> names, folder->List());
    for (const std::string& name : names) {
      if (const std::optional<int> segment = ParseSegmentName(name)) {
        RETURN_IF_ERROR(CopyFrames(*folder, *segment, kMaxMatches, out, name));
      }
    }
  }
  ASSIGN_OR_RETURN(RunState state, ReadSoundRun(out.path()));
  RETURN_IF_ERROR(Run(out, state).Close(played));
  return state;
}

absl::StatusOr<int> Merge(const Arguments& arguments) {
  const std::string path = arguments.Text("out");
  RETURN_IF_ERROR(NewRunFolder::Check(path));
  Shards shards;
  for (const Value& folder : arguments.All("folders")) {
    RETURN_IF_ERROR(AddShard(folder.text, shards));
  }
  RETURN_IF_ERROR(CheckNoneMissing(shards));
  shards.header.mutable_schedule()->clear_shard();
  ASSIGN_OR_RETURN(NewRunFolder made,
                   NewRunFolder::Create(path, shards.header));
  absl::StatusOr<RunState> state = Join(shards, made.folder());
  if (!state.ok()) {
    made.Discard();
    return state.status();
  }
  RETURN_IF_ERROR(PrintSummary(*state, made.folder().path(), arguments));
  return kDone;
}

}  // namespace

Command MergeCommand() {
  return {"merge",
          "Join the shards of a tournament into one run",
          {{"folders", Flag::Type::kOperands, "DIR", "The shards' run folders"},
           OutFlag(),
           JsonFlag()},
          Merge};
}

}  // namespace unoref
