#include "replay/audit/finished_matches.h"

#include <map>

#include "referee/platform/status.h"
#include "referee/play/log/segment.h"
#include "replay/audit/match_replay.h"

namespace unoref {

absl::StatusOr<std::unique_ptr<Table>> MatchFrames::Replay(
    TableObserver* observer) const {
  auto extent = extents.begin();
  std::optional<FrameReader> reader;
  const auto next = [&]() -> absl::StatusOr<std::optional<Frame>> {
    if (extent == extents.end()) return std::nullopt;
    const auto [begin, end] = *extent++;
    auto frame =
        reader.emplace(folder, SegmentName(SegmentOf(match)), begin, end)
            .Next();
    if (!frame.ok() || (*frame && (*frame)->match == match)) return frame;
    return absl::DataLossError("the log changed while it was read");
  };
  return ReplayOne(plan, next, observer);
}

absl::StatusOr<std::vector<MatchFrames>> FindFrames(const Folder& folder,
                                                    const Plan& plan,
                                                    int segment) {
  std::map<int, std::vector<MatchFrames::Extent>> index;
  RETURN_IF_ERROR(ForEachFrame(folder, segment, [&](const Frame& frame) {
    if (frame.match < 1 || SegmentOf(frame.match) != segment) {
      return absl::DataLossError(SegmentName(segment) +
                                 " holds a frame of another file");
    }
    index[frame.match].push_back(
        {frame.offset, frame.offset + std::ssize(frame.bytes)});
    return absl::OkStatus();
  }));
  std::vector<MatchFrames> matches;
  matches.reserve(index.size());
  for (auto& [match, extents] : index) {
    matches.push_back({folder, plan, match, std::move(extents)});
  }
  return matches;
}

absl::Status ForEachFinishedMatch(
    const Folder& folder, const Plan& plan,
    absl::FunctionRef<absl::Status(const MatchResult&, const MatchFrames&)>
        visit) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, folder.List());
  for (const std::string& name : names) {
    const std::optional<int> segment = ParseSegmentName(name);
    if (!segment) continue;
    ASSIGN_OR_RETURN(const auto matches, FindFrames(folder, plan, *segment));
    for (const MatchFrames& frames : matches) {
      ASSIGN_OR_RETURN(const auto table, frames.Replay(nullptr));
      if (table->match().over()) {
        RETURN_IF_ERROR(visit(table->TakeResult(), frames));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace unoref
