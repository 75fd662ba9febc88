#include "referee/service/server/export_import.h"

#include "absl/cleanup/cleanup.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "referee/platform/threads/mutex.h"
#include "referee/play/log/disk_folder.h"
#include "referee/play/log/memory_folder.h"
#include "referee/service/protocol/messages.h"
#include "referee/service/server/stored_log.h"
#include "replay/audit/audit.h"
#include "replay/audit/finished_matches.h"
#include "storage/chunks.h"

namespace unoref {
namespace {

constexpr size_t kPartSize = size_t{1} << 20;
// Of a match, or of the run file.
constexpr int64_t kMaxPieceSize = int64_t{16} << 20;

// Returns the request's id.
absl::StatusOr<std::string> Receive(
    Database& database, const Limits& limits, const Caller& caller,
    absl::FunctionRef<bool(api::ImportTournamentRequest&)> read,
    Folder& folder) {
  std::string id;
  int64_t bytes = 0;
  for (api::ImportTournamentRequest request; read(request);) {
    if (id.empty()) {
      ASSIGN_OR_RETURN(id, RequestId(request.request_id()));
    }
    const api::FilePart& part = request.part();
    if (!IsLogFile(part.name()))
      return BadInput(Quoted(part.name()), " is no file of a log");
    // A file takes a block of the disk, however small it is.
    bytes += std::max<int64_t>(std::ssize(part.data()), 4096);
    RETURN_IF_ERROR(database.Transact(
        [&](Transaction& t) { return limits.Check(t, caller, bytes, 0); }));
    RETURN_IF_ERROR(folder.Append(part.name(), part.data()));
  }
  return id;
}

absl::Status AddChunks(Transaction& t, const std::string& id,
                       const Folder& folder, const RunState& state) {
  std::vector<MatchResult> results;
  std::string frames;
  const auto flush = [&] {
    if (results.empty()) return absl::OkStatus();
    return StoreChunk(t, id, *state.plan, std::exchange(results, {}),
                      std::exchange(frames, {}), state.file.played());
  };
  const auto add = [&](const MatchResult& result, const MatchFrames& found) {
    results.push_back(result);
    for (const auto& [begin, end] : found.extents) {
      if (std::ssize(frames) > kMaxPieceSize)
        return BadInput("match ", found.match, " has over 16 MiB");
      RETURN_IF_ERROR(folder.Read(SegmentName(SegmentOf(found.match)), begin,
                                  end - begin, frames));
    }
    return frames.size() < kPartSize ? absl::OkStatus() : flush();
  };
  RETURN_IF_ERROR(ForEachFinishedMatch(folder, *state.plan, add));
  return flush();
}

absl::StatusOr<api::Tournament> Store(Transaction& t,
                                      const storage::NewTournament& draft,
                                      const Folder& folder,
                                      const RunState& state) {
  ASSIGN_OR_RETURN(api::Tournament about, storage::AddTournament(t, draft));
  RETURN_IF_ERROR(AddChunks(t, about.id(), folder, state));
  about.set_state(api::Tournament::STATE_COMPLETE);

  RETURN_IF_ERROR(storage::EndTournament(t, about, draft.run_file,
                                         MakeHostedReport(state, {}))
                      .status());
  return storage::FindTournament(t, about.id());
}

}  // namespace

absl::Status Export(
    Database& database, const std::string& id,
    absl::FunctionRef<bool(const api::ExportTournamentResponse&)> send) {
  api::ExportTournamentResponse response;
  api::FilePart& part = *response.mutable_part();
  const auto flush = [&] {
    const bool sent = part.data().empty() || send(response);
    part.clear_data();
    return sent ? absl::OkStatus()
                : absl::UnavailableError("the export was cut short");
  };
  part.set_name(kRunFile);
  ASSIGN_OR_RETURN(
      *part.mutable_data(),
      database.Fetch([&](Transaction& t) -> absl::StatusOr<std::string> {
        ASSIGN_OR_RETURN(const api::Tournament about,
                         storage::FindTournament(t, id));
        if (about.state() == api::Tournament::STATE_COMPLETE)
          return storage::ReadRunFile(t, id);
        return BadInput("tournament ", id,
                        " is not complete, so its log is not public");
      }));
  for (int after = 0;;) {
    ASSIGN_OR_RETURN(auto chunk, database.Fetch(storage::NextChunk, id, after));
    if (!chunk) return flush();
    after = chunk->last_match;
    const int64_t size = std::ssize(chunk->frames);
    const MemoryFolder folder("chunk", std::move(chunk->frames));
    for (FrameReader reader(folder, "chunk", 0, size);
         reader.offset() < size;) {
      ASSIGN_OR_RETURN(const std::optional<Frame> frame, reader.Next());
      if (!frame) return absl::DataLossError("a stored frame is cut short");
      const std::string name = SegmentName(SegmentOf(frame->match));
      if (name != part.name() || part.data().size() >= kPartSize)
        RETURN_IF_ERROR(flush());
      part.set_name(name);
      absl::StrAppend(part.mutable_data(), frame->bytes);
    }
  }
}

absl::StatusOr<api::ImportTournamentResponse> Import(
    Database& database, const Limits& limits,
    const std::filesystem::path& scratch, const Caller& caller,
    absl::FunctionRef<bool(api::ImportTournamentRequest&)> read) {
  const std::filesystem::path path = scratch / RandomId();
  std::error_code error;
  std::filesystem::create_directory(path, error);
  const absl::Cleanup remove = [&] {
    std::filesystem::remove_all(path, error);
  };
  ASSIGN_OR_RETURN(const auto folder, DiskFolder::Open(path));
  storage::NewTournament draft;
  ASSIGN_OR_RETURN(draft.request_id,
                   Receive(database, limits, caller, read, *folder));
  // Storing it takes a connection to the database for as long as a replay.
  static Mutex one_at_a_time;
  const MutexLock lock(one_at_a_time);
  ASSIGN_OR_RETURN(const Audit audit, AuditLog(*folder, /*threads=*/1));
  RETURN_IF_ERROR(FirstProblem(audit));
  if (!audit.complete())
    return BadInput("the run is unfinished; resume it first");
  const RunState& state = *audit.state;
  ASSIGN_OR_RETURN(const int64_t size, folder->Size(kRunFile));
  if (size > kMaxPieceSize) return BadInput(kRunFile, " has over 16 MiB");
  RETURN_IF_ERROR(CheckMatchLength(state.plan->setup.options));
  RETURN_IF_ERROR(folder->Read(kRunFile, 0, size, draft.run_file));
  draft.about.set_owner(caller.name);
  draft.about.set_title(TitleOf(*state.plan));
  draft.about.set_origin(api::Tournament::ORIGIN_IMPORT);
  draft.about.set_size(state.tournament->matches());
  api::ImportTournamentResponse response;
  ASSIGN_OR_RETURN(
      *response.mutable_tournament(),
      database.Fetch([&](Transaction& t) -> absl::StatusOr<api::Tournament> {
        RETURN_IF_ERROR(storage::LockUsage(t, caller.name).status());
        auto about = storage::FindRequest(t, caller.name, draft.request_id);
        if (!absl::IsNotFound(about.status())) return about;
        about = Store(t, draft, *folder, state);
        if (about.ok()) RETURN_IF_ERROR(limits.Check(t, caller, 0, 0));
        return about;
      }));
  return response;
}

}  // namespace unoref
