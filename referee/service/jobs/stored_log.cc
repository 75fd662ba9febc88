#include "referee/service/jobs/stored_log.h"

#include "absl/strings/str_join.h"
#include "referee/play/log/memory_folder.h"
#include "referee/play/tournament/names.h"
#include "replay/audit/audit.h"
#include "replay/audit/match_replay.h"
#include "replay/results/match_list.h"
#include "storage/chunks.h"

namespace unoref {

absl::Status CheckMatchLength(const Options& options) {
  if (int64_t{options.max_turns} * options.max_rounds <= 400'000)
    return absl::OkStatus();
  return BadInput(
      "on a server, max_turns times max_rounds is at most 400,000; lower one "
      "with --rule");
}

absl::StatusOr<RunState> ReadStoredRun(std::string run_file) {
  return ReadRunFile(MemoryFolder(kRunFile, std::move(run_file)));
}

absl::StatusOr<RunState> LoadRun(Transaction& t, const std::string& id) {
  ASSIGN_OR_RETURN(std::string run_file, storage::ReadRunFile(t, id));
  return ReadStoredRun(std::move(run_file));
}

absl::StatusOr<std::vector<MatchResult>> ReplayChunk(const Plan& plan,
                                                     std::string frames) {
  const int64_t size = std::ssize(frames);
  const MemoryFolder folder("chunk", std::move(frames));
  FrameReader reader(folder, "chunk", 0, size);
  std::vector<MatchResult> results;
  int latest = 0;
  size_t begun = 0;
  const auto next = [&]() -> absl::StatusOr<std::optional<Frame>> {
    ASSIGN_OR_RETURN(const std::optional<Frame> frame, reader.Next());
    if (!frame || (begun > 0 && frame->match == latest)) return frame;
    if (begun++ == results.size() &&
        std::exchange(latest, frame->match) < frame->match)
      return frame;
    return absl::DataLossError("the matches do not come one after another");
  };
  const Replayed replayed =
      ReplayFrames(plan, next, [&](std::unique_ptr<Table> table) {
        results.push_back(table->TakeResult());
      });
  RETURN_IF_ERROR(replayed.status());
  if (!replayed.unfinished.empty() || reader.offset() < size) {
    return absl::DataLossError("the last match is cut short");
  }
  return results;
}

absl::StatusOr<int64_t> StoreChunk(Transaction& t, const std::string& id,
                                   const Plan& plan,
                                   absl::Span<const MatchResult> results,
                                   absl::string_view frames) {
  api::ListMatchesResponse list;
  storage::ChunkAgents agents;
  for (const MatchResult& result : results) {
    *list.add_matches() = ToMessage(plan, result);
    for (const Seat seat : AllSeats(result.fixture.agents.size())) {
      const SeatTag tag = SeatTag::Of(result, seat);
      agents.played.insert(tag.agent);
      if (tag.lost) agents.lost.insert(tag.agent);
      if (tag.faulted) agents.faulted.insert(tag.agent);
    }
  }
  return storage::AddChunk(t, id, list, agents, frames);
}

std::string EncodeResults(absl::Span<const MatchResult> results) {
  report::v1::Results all;
  for (const MatchResult& result : results) {
    report::v1::Results::Match& match = *all.add_matches();
    match.set_match(result.fixture.match);
    match.set_deal(result.fixture.deal);
    match.set_rounds(result.rounds);
    match.set_decisions(result.decisions);
    match.set_digest(result.digest.data(), result.digest.size());
    match.set_last_hash(result.last_hash.data(), result.last_hash.size());
    for (const SeatResult& own : result.seats) {
      const int agent = result.fixture.agents[match.seats_size()];
      report::v1::Results::Seat& seat = *match.add_seats();
      seat.set_agent(agent);
      seat.set_rank(own.rank);
      seat.set_score(own.score);
      seat.set_illegal(own.illegal);
      seat.set_timeouts(own.timeouts);
      seat.set_missed_uno(own.missed_uno);
      seat.set_forfeited(own.forfeited);
      seat.set_retired(own.retired);
      seat.set_began(own.began);
      seat.mutable_think_micros()->Add(own.think_micros.begin(),
                                       own.think_micros.end());
    }
  }
  return all.SerializeAsString();
}

absl::StatusOr<std::vector<MatchResult>> DecodeResults(
    const std::string& bytes) {
  absl::Status damaged =
      absl::DataLossError("stored results cannot be decoded");
  report::v1::Results all;
  if (!all.ParseFromString(bytes)) return damaged;
  std::vector<MatchResult> results;
  for (const report::v1::Results::Match& match : all.matches()) {
    MatchResult& result = results.emplace_back();
    if (match.digest().size() != sizeof(Hash) ||
        match.last_hash().size() != sizeof(Hash) ||
        match.seats_size() > kMaxSeats)
      return damaged;
    result.fixture.match = match.match();
    result.fixture.deal = match.deal();
    result.rounds = match.rounds();
    result.decisions = match.decisions();
    std::ranges::copy(match.digest(), result.digest.begin());
    std::ranges::copy(match.last_hash(), result.last_hash.begin());
    for (const report::v1::Results::Seat& seat : match.seats()) {
      result.fixture.agents.push_back(seat.agent());
      result.seats.push_back(
          {seat.rank(),
           seat.score(),
           seat.illegal(),
           seat.timeouts(),
           seat.missed_uno(),
           seat.forfeited(),
           seat.retired(),
           seat.began(),
           {seat.think_micros().begin(), seat.think_micros().end()}});
    }
  }
  return results;
}

std::string EncodeSeatings(absl::Span<const Fixture> fixtures) {
  std::string bytes;
  for (const Fixture& fixture : fixtures) {
    for (const int agent : fixture.agents)
      bytes += {static_cast<char>(agent >> 8), static_cast<char>(agent)};
  }
  return bytes;
}

Fixture FixtureIn(const Plan& plan, const storage::Job& job, int match) {
  Fixture fixture = {match, (match - 1) / plan.deal_size() + 1, {}};
  const int seats = plan.schedule().seats();
  for (int at = 2 * seats * (match - job.first_match);
       fixture.agents.size() < seats; at += 2) {
    fixture.agents.push_back(static_cast<uint8_t>(job.seatings.at(at)) << 8 |
                             static_cast<uint8_t>(job.seatings.at(at + 1)));
  }
  return fixture;
}

ListedResults::ListedResults(const Plan& plan) : deal_size_(plan.deal_size()) {
  for (int agent = 0; agent < plan.agents(); ++agent)
    numbers_[plan.name(agent)] = agent;
}

MatchResult ListedResults::operator()(const api::Match& match) const {
  MatchResult result;
  result.fixture.match = match.match();
  result.fixture.deal = (match.match() - 1) / deal_size_ + 1;
  result.rounds = match.rounds();
  for (const api::Match::Seat& seat : match.seats()) {
    result.fixture.agents.push_back(numbers_.at(seat.agent()));
    result.seats.push_back({.rank = seat.rank(),
                            .score = seat.score(),
                            .illegal = seat.illegal(),
                            .timeouts = seat.timeouts(),
                            .forfeited = seat.forfeited(),
                            .retired = seat.absent(),
                            .think_micros = {}});
  }
  return result;
}

absl::Status ForEachListed(Database& database, const std::string& id,
                           const Plan& plan,
                           absl::FunctionRef<void(MatchResult)> visit) {
  const ListedResults listed(plan);
  for (int after = 0;;) {
    ASSIGN_OR_RETURN(const auto lists,
                     database.Fetch(storage::FindResults, id,
                                    storage::ChunkAgents(), false, after, 64));
    if (lists.empty()) return absl::OkStatus();
    for (const api::ListMatchesResponse& list : lists) {
      for (const api::Match& match : list.matches()) {
        visit(listed(match));
        after = match.match();
      }
    }
  }
}

Report MakeHostedReport(const RunState& state) {
  return MakePublicReport(state, Standings(*state.tournament));
}

absl::StatusOr<std::optional<Report>> LoadReport(Database& database,
                                                 const std::string& id) {
  ASSIGN_OR_RETURN(std::optional<Report> stored,
                   database.Fetch(storage::ReadReport, id));
  if (!stored || stored->rows_size() == stored->summary().standings_size())
    return stored;
  ASSIGN_OR_RETURN(const RunState state, database.Fetch(LoadRun, id));
  // One that was cancelled for its damaged log shows no results.
  if (stored->summary().matches() > 0) {
    RETURN_IF_ERROR(
        ForEachListed(database, id, *state.plan, [&](MatchResult result) {
          state.tournament->Record(std::move(result));
        }));
  }
  state.tournament->CountStragglers();
  Report report = MakeHostedReport(state);
  *report.mutable_summary() = stored->summary();
  *report.mutable_notices() = stored->notices();
  RETURN_IF_ERROR(database.Transact(
      [&](Transaction& t) { return storage::ReplaceReport(t, id, report); }));
  return report;
}

absl::StatusOr<storage::NewTournament> DraftTournament(const Plan& plan) {
  MemoryFolder folder(kRunFile, "");
  RETURN_IF_ERROR(RunFile::Create(folder, plan.header).status());
  storage::NewTournament draft = {
      .about = {}, .request_id = "", .run_file = folder.bytes(kRunFile)};
  draft.commitment = ToHex(plan.commitment);
  draft.about.set_title(TitleOf(plan));
  draft.about.set_size(Tournament(plan).size());
  draft.about.set_state(api::Tournament::STATE_RUNNING);
  for (const stored::Agent& agent : plan.header.agents()) {
    if (agent.version() > 0) draft.entrants.push_back(HostedName(agent));
  }
  return draft;
}

std::string TitleOf(const Plan& plan) {
  if (!plan.header.title().empty()) return plan.header.title();
  const int shown = plan.agents() <= 3 ? plan.agents() - 1 : 2;
  std::vector<std::string> names(shown);
  for (int agent = 0; agent < shown; ++agent) names[agent] = plan.name(agent);
  return absl::StrCat(
      FormatName(plan.schedule()), ": ", absl::StrJoin(names, ", "), " and ",
      plan.agents() <= 3 ? plan.name(shown)
                         : absl::StrCat(plan.agents() - shown, " more"));
}

}  // namespace unoref
