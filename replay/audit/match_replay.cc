#include "replay/audit/match_replay.h"

#include <map>

#include "referee/game/rules/notation.h"
#include "referee/platform/status.h"
#include "replay/transcript/narration.h"

namespace unoref {
namespace {

std::optional<Fixture> ReadFixture(const Plan& plan, int match,
                                   const stored::MatchRecord& record) {
  if (record.agents_size() != plan.schedule().seats()) return std::nullopt;
  Fixture fixture = {.match = match, .deal = record.deal(), .agents = {}};
  for (const int agent : record.agents()) {
    if (agent < 0 || agent >= plan.agents()) return std::nullopt;
    fixture.agents.push_back(static_cast<int16_t>(agent));
  }
  return fixture;
}

// Returns what is wrong with the first input that cannot be applied, or "".
std::string ApplyInputs(const stored::MatchRecord& record, Table& table) {
  absl::string_view bytes = record.inputs();
  auto note = record.notes().begin();
  int index = 0;
  for (; !bytes.empty(); ++index) {
    // The comparison will fail, so there is no need to go on.
    if (table.unstored_events().size() > record.events().size()) return "";
    const std::optional<Move> move = UnpackMove(bytes);
    if (!move) return "an input cannot be decoded";
    const Match& match = table.match();
    if (match.over()) return "there is an input after the end of the match";
    if (move->seat != match.asked().first()) {
      return absl::StrCat("seat ", move->seat, " answers, but seat ",
                          match.asked().first(), " is asked");
    }
    if (match.forfeited().contains(move->seat) &&
        move->action != table.StandIn(move->seat)) {
      return absl::StrCat("'", ToText(move->action),
                          "' is not the referee's move for the forfeited seat ",
                          move->seat);
    }
    Input input = {.move = *move};
    if (index < record.think_micros_size()) {
      input.think_micros = record.think_micros(index);
    }
    if (note != record.notes().end() && note->input() == index) {
      input.note = note++->text();
      if (input.note.size() > kMaxNoteSize) return "a note is too long";
    }
    table.Apply(input);
    if (table.match().needs_deal()) table.Deal();
  }
  if (note != record.notes().end() || index < record.think_micros_size()) {
    return "a note or a think time belongs to no input";
  }
  return "";
}

std::string Quote(absl::string_view bytes) {
  if (bytes.empty()) return "nothing more";
  Pile cards;
  const std::optional<Event> event = UnpackEvent(bytes, cards);
  if (!event) return "bytes that are no event";
  const std::string subject =
      event->has_seat() ? absl::StrCat("seat ", event->seat, " ") : "";
  return absl::StrCat("'", subject, Narrate(*event), "'");
}

// Names the first event at which the log and the replay part, adding to
// `problem.event` those that agree. False if the log only goes further.
bool FindDifference(absl::string_view logged, absl::string_view derived,
                    Problem& problem) {
  Pile cards;
  while (true) {
    ++problem.event;
    absl::string_view rest = derived;
    UnpackEvent(rest, cards);
    const size_t size = derived.size() - rest.size();
    if (size == 0 || logged.substr(0, size) != derived.substr(0, size)) break;
    logged.remove_prefix(size);
    derived = rest;
  }
  problem.reason =
      absl::StrCat("the log has ", Quote(logged),
                   ", but the secret and the inputs give ", Quote(derived));
  return !derived.empty();
}

// `table` is null before the first frame, and of no use after a problem.
// `record` is only memory to reuse.
std::optional<Problem> ReplayFrame(const Plan& plan, const Frame& frame,
                                   std::unique_ptr<Table>& table,
                                   stored::MatchRecord& record,
                                   TableObserver* observer) {
  const int64_t earlier_events = table ? table->event_count() : 0;
  const auto problem = [&](int64_t event, absl::string_view reason) {
    return Problem{SegmentName(SegmentOf(frame.match)), frame.match, event,
                   std::string(reason)};
  };
  const auto bad_frame = [&](absl::string_view what) {
    return problem(earlier_events + 1,
                   absl::StrCat("the frame at byte ", frame.offset, " ", what));
  };

  Chain chain = table ? table->chain() : Chain(frame.match);
  if (!chain.Follow(frame)) return bad_frame("fails its checksum");
  if (!record.ParseFromArray(frame.payload.data(),
                             static_cast<int>(frame.payload.size()))) {
    return bad_frame("cannot be decoded");
  }
  if (!table) {
    const auto fixture = ReadFixture(plan, frame.match, record);
    if (!fixture) return bad_frame("has no valid seating");
    table = std::make_unique<Table>(plan.setup, *fixture, observer);
  } else if (!record.agents().empty()) {
    return bad_frame("begins the match again");
  }

  const std::string bad_input = ApplyInputs(record, *table);
  if (bad_input.empty() && table->unstored_events() == record.events()) {
    table->MarkStored(chain);
    return std::nullopt;
  }
  Problem found = problem(earlier_events, "");
  if (!FindDifference(record.events(), table->unstored_events(), found) &&
      !bad_input.empty()) {
    found.reason = bad_input;
  }
  return found;
}

}  // namespace

Replayed ReplayFrames(const Plan& plan, FrameSource next,
                      absl::FunctionRef<void(std::unique_ptr<Table>)> on_over,
                      TableObserver* observer) {
  struct Progress {
    std::unique_ptr<Table> table;
    bool over = false;
    bool failed = false;
  };
  std::map<int, Progress> matches;
  stored::MatchRecord record;
  Replayed replayed;
  while (true) {
    const absl::StatusOr<std::optional<Frame>> read = next();
    replayed.read = read.status();
    if (!read.ok() || !*read) break;
    const Frame& frame = **read;
    auto& [table, over, failed] = matches[frame.match];
    if (failed) continue;
    const std::optional<Problem> problem =
        over ? Problem::InFrame(SegmentName(SegmentOf(frame.match)), frame,
                                "repeats a match that is over")
             : ReplayFrame(plan, frame, table, record, observer);
    failed = problem.has_value();
    if (problem) {
      replayed.problems.push_back(*problem);
      table.reset();
    } else if (table->match().over()) {
      over = true;
      on_over(std::move(table));
    }
  }
  for (auto& [number, match] : matches) {
    if (match.table) replayed.unfinished.push_back(std::move(match.table));
  }
  return replayed;
}

absl::StatusOr<std::unique_ptr<Table>> ReplayOne(const Plan& plan,
                                                 FrameSource next,
                                                 TableObserver* observer) {
  std::unique_ptr<Table> ended;
  Replayed replayed = ReplayFrames(
      plan, [&] { return ended ? std::nullopt : next(); },
      [&](std::unique_ptr<Table> table) { ended = std::move(table); },
      observer);
  RETURN_IF_ERROR(replayed.status());
  return std::move(replayed.unfinished.empty() ? ended
                                               : replayed.unfinished[0]);
}

absl::StatusOr<std::unique_ptr<Table>> ReplayMatch(const Folder& folder,
                                                   const Plan& plan, int match,
                                                   TableObserver* observer) {
  const std::string name = SegmentName(SegmentOf(match));
  const absl::StatusOr<int64_t> size = folder.Size(name);
  if (!absl::IsNotFound(size.status())) RETURN_IF_ERROR(size.status());
  FrameReader reader(folder, name, 0, size.value_or(0));
  const auto next = [&] {
    auto frame = reader.Next();
    while (frame.ok() && *frame && (*frame)->match != match)
      frame = reader.Next();
    return At(name, std::move(frame));
  };
  ASSIGN_OR_RETURN(std::unique_ptr<Table> table,
                   ReplayOne(plan, next, observer));
  if (!table) {
    return absl::NotFoundError(absl::StrCat("the log has no match ", match));
  }
  return table;
}

}  // namespace unoref
