// The input is a segment of the sample run, or its run.unolog if it begins like
// one. It is audited as it is, and again with its checksums put right, without
// which few changes would get past the first frame.
#include <cstring>
#include <map>
#include <sstream>

#include "referee/platform/system/files.h"
#include "referee/play/log/folder.h"
#include "referee/play/tournament/standings.h"
#include "replay/audit/audit.h"
#include "replay/audit/match_replay.h"
#include "replay/transcript/transcript.h"
#include "tests/support/fragile_folder.h"

namespace unoref {
namespace {

std::string WithRightChecksums(absl::string_view bytes) {
  std::string mended;
  std::map<int, Chain> chains;
  while (bytes.size() >= 12) {
    uint32_t size = 0;
    int32_t match = 0;
    std::memcpy(&size, bytes.data(), 4);
    std::memcpy(&match, bytes.data() + 4, 4);
    mended += chains.try_emplace(match, match)
                  .first->second.Extend(bytes.substr(12, size));
    bytes.remove_prefix(std::min(bytes.size(), size_t{21} + size));
  }
  return mended;
}

void Read(FragileFolder& folder) {
  absl::StatusOr<Audit> audit = AuditLog(folder, 1);
  if (!audit.ok()) return;
  const std::optional<RunState>& state = audit->state;
  if (!state) return;
  std::ostringstream out;
  const auto transcript = TextTranscript(*state->plan, {}, true, out);
  if (const auto table = ReplayMatch(folder, *state->plan, 1, transcript.get());
      table.ok()) {
    transcript->Finish(**table);
  }
  state->tournament->CountStragglers();
  Standings(*state->tournament);
  // What recovery accepts must then be sound.
  if (Recover(folder, *std::move(audit)).ok() &&
      !AuditLog(folder, 1)->problems.empty()) {
    std::abort();
  }
}

void Fuzz(absl::string_view input) {
  static const FragileFolder kSample = [] {
    FragileFolder folder;
    for (const std::string& name : {std::string(kRunFile), SegmentName(0)}) {
      folder[name] =
          ReadWholeFile(UNOREF_TESTS_DIR "/formats/v1/" + name, 1 << 20)
              .value();
    }
    return folder;
  }();
  const bool is_run_file =
      input.size() >= 8 && absl::StartsWith(input, "UNOLOG");
  const size_t prefix = is_run_file ? 8 : 0;
  for (const std::string& bytes :
       {std::string(input), std::string(input.substr(0, prefix)) +
                                WithRightChecksums(input.substr(prefix))}) {
    FragileFolder folder = kSample;
    folder[is_run_file ? kRunFile : SegmentName(0)] = bytes;
    Read(folder);
  }
}

}  // namespace
}  // namespace unoref

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  google::protobuf::SetLogHandler(nullptr);
  unoref::Fuzz({data, size});
  return 0;
}
