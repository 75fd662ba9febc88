#include "referee/service/server/export_import.h"

#include <semaphore>

#include "absl/cleanup/cleanup.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "referee/play/log/disk_folder.h"
#include "referee/play/log/memory_folder.h"
#include "referee/service/jobs/stored_log.h"
#include "referee/service/protocol/messages.h"
#include "replay/audit/audit.h"
#include "replay/audit/finished_matches.h"
#include "storage/chunks.h"
#include "storage/deletion.h"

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

absl::Status AddChunks(Database& database, const std::string& id,
                       const Folder& folder, const RunState& state) {
  std::vector<MatchResult> results;
  std::string frames;
  const auto flush = [&] {
    if (results.empty()) return absl::OkStatus();
    return database.Transact([&](Transaction& t) {
      return StoreChunk(t, id, *state.plan, std::exchange(results, {}),
                        std::exchange(frames, {}))
          .status();
    });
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

// Nobody sees the tournament until its last transaction, so that none of them
// is long.
absl::Status StoreImport(Database& database, const Limits& limits,
                         const Caller& caller, storage::NewTournament draft,
                         const Folder& folder, const RunState& state) {
  const std::string request_id = std::exchange(draft.request_id, RandomId());
  ASSIGN_OR_RETURN(const api::Tournament about,
                   database.Fetch(storage::AddTournament, draft));
  const std::string& id = about.id();
  const Report report = MakeHostedReport(state);
  absl::Status status = AddChunks(database, id, folder, state);
  if (status.ok()) {
    status = database.Transact([&](Transaction& t) {
      RETURN_IF_ERROR(storage::AddPlayed(t, id, state.file.played().count()));
      RETURN_IF_ERROR(storage::EndTournament(
          t, id, api::Tournament::STATE_COMPLETE, draft.run_file, report));
      RETURN_IF_ERROR(storage::SetRequestId(t, id, request_id));
      return limits.Check(t, caller, 0, 0);
    });
  }
  // After Unavailable it may have been stored. If not, it expires.
  if (status.ok() || absl::IsUnavailable(status)) return status;
  database
      .Transact(
          [&](Transaction& t) { return storage::DeleteTournament(t, id); })
      .IgnoreError();
  // A repeat of the request came first.
  return absl::IsAlreadyExists(status) ? absl::OkStatus() : status;
}

}  // namespace

absl::Status Export(
    Database& database, const Caller& caller, const std::string& id,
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
        RETURN_IF_ERROR(caller.MustSee(about));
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
  // Verifying takes a core, which the workers' timed bots may need.
  static std::binary_semaphore turn(1);
  if (!turn.try_acquire_for(std::chrono::minutes(5)))
    return absl::UnavailableError(
        "other imports are being verified; try again");
  const absl::Cleanup end_turn = [] { turn.release(); };
  ASSIGN_OR_RETURN(const Audit audit, AuditLog(*folder, /*threads=*/1));
  RETURN_IF_ERROR(FirstProblem(audit));
  if (!audit.complete())
    return BadInput("the run is unfinished; resume it first");
  const RunState& state = *audit.state;
  ASSIGN_OR_RETURN(const int64_t size, folder->Size(kRunFile));
  if (size > kMaxPieceSize) return BadInput(kRunFile, " has over 16 MiB");
  RETURN_IF_ERROR(CheckMatchLength(state.plan->setup.options));
  RETURN_IF_ERROR(folder->Read(kRunFile, 0, size, draft.run_file));
  draft.commitment = ToHex(state.plan->commitment);
  draft.about.set_owner(caller.name);
  draft.about.set_title(TitleOf(*state.plan));
  draft.about.set_origin(api::Tournament::ORIGIN_IMPORT);
  draft.about.set_size(state.tournament->matches());
  const auto find = [&] {
    return database.Fetch(storage::FindRequest, caller.name, draft.request_id);
  };
  if (absl::IsNotFound(find().status()))
    RETURN_IF_ERROR(
        StoreImport(database, limits, caller, draft, *folder, state));
  api::ImportTournamentResponse response;
  ASSIGN_OR_RETURN(*response.mutable_tournament(), find());
  return response;
}

}  // namespace unoref
