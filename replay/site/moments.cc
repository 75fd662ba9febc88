#include "replay/site/moments.h"

#include "referee/game/rules/notation.h"
#include "replay/transcript/narration.h"
#include "replay/transcript/question.h"

namespace unoref {
namespace {

constexpr size_t kMaxMarks = 5000;

template <typename Of>
Json ForSeats(SeatSet seats, Of of) {
  Json list = Json::array();
  for (const Seat seat : seats) list.push_back(of(seat));
  return list;
}

Json Scores(const Match& match) {
  return ForSeats(AllSeats(match.seats()),
                  [&](Seat seat) { return match.score(seat); });
}

const char* MarkOf(Event::Kind kind) {
  switch (kind) {
    case Event::Kind::kForfeited:
      return "forfeit";
    case Event::Kind::kCaught:
      return "catch";
    case Event::Kind::kChallengeWon:
    case Event::Kind::kChallengeLost:
      return "challenge";
    case Event::Kind::kCut:
      return "cut";
    default:
      return nullptr;
  }
}

}  // namespace

Moments::Moments(const Plan& plan, Viewpoint viewpoint, int first_page,
                 int last_page, OnPage on_page)
    : plan_(plan),
      viewpoint_(viewpoint),
      first_page_(first_page),
      last_page_(last_page),
      on_page_(std::move(on_page)) {}

void Moments::OnInput(const Table& table, const Input& input) {
  const auto& [seat, action] = input.move;
  const Match& match = table.match();
  if (counter_.OnInput(table, input)) Begin(match, /*round_over=*/false);
  if (!Wanted(counter_.last()) || !viewpoint_.Sees(seat)) return;
  Json decision = AnswerJson(match, input);
  if (action.kind != Action::Kind::kForfeit) {
    decision.update(FaultJson(FindFault(match.round().view(seat), action)));
  }

  page_.back()["decisions"].push_back(std::move(decision));
}

void Moments::OnEvent(const Table& table, const Event& event) {
  if (event.kind == Event::Kind::kRoundBegan) {
    rounds_.push_back({{"moment", counter_.count()},
                       {"winner", kNoSeat},
                       {"scores", Scores(table.match())}});
  }
  // A fault is best seen where the answer is, and the rest where they happen.
  if (event.kind == Event::Kind::kFaulted) {
    Mark(counter_.last(), event.seat, "fault");
  } else if (const char* kind = MarkOf(event.kind)) {
    Mark(counter_.count(), event.seat, kind);
  }
  if (!Wanted(counter_.count())) return;
  const std::string text = Narrate(table, viewpoint_.Of(event));
  const std::string public_text = Narrate(table, SeenBy(kNoSeat, event));
  Json json = {{"event", table.event_count()},
               {"kind", ToText(event.kind)},
               {"text", text}};
  if (event.has_seat()) json["seat"] = event.seat;
  if (public_text != text) json["public_text"] = public_text;
  events_.push_back(std::move(json));
}

void Moments::OnRoundEnd(const Table& table) {
  const Round& round = table.match().round();
  rounds_.back()["winner"] = round.over() ? round.winner() : kNoSeat;
  rounds_.back()["scores"] = Scores(table.match());
  counter_.Add();
  Begin(table.match(), /*round_over=*/true);
}

void Moments::Finish(const Table& table) {
  const Match& match = table.match();
  if (!match.over()) {
    counter_.Add();
    Begin(match, /*round_over=*/false);
  }
  EndPage();
  const SeatSet seats = AllSeats(match.seats());
  const auto name = [&](Seat s) {
    return plan_.name(table.fixture().agents[s]);
  };
  const auto rank = [&](Seat s) { return match.Rank(s); };
  outline_ = {{"match", table.fixture().match},
              {"agents", ForSeats(seats, name)},
              {"preset", DescribeOptions(plan_.setup.options)},
              {"rules", ToJson(plan_.setup.options)},
              {"complete", match.over()},
              {"scores", Scores(match)},
              {"ranks", match.over() ? ForSeats(seats, rank) : Json()},
              {"seat", viewpoint_.seat() ? Json(*viewpoint_.seat()) : Json()},
              {"moments", counter_.count()},
              {"rounds", std::move(rounds_)},
              {"marks", std::move(marks_)}};
}

bool Moments::Wanted(int moment) const {
  const int page = moment / kMomentsPerPage;
  return first_page_ <= page && page <= last_page_;
}

void Moments::Begin(const Match& match, bool round_over) {
  if (counter_.last() % kMomentsPerPage == 0) EndPage();
  if (!Wanted(counter_.last())) return;
  const Round& round = match.round();
  const Board& board = round.board();
  const SeatSet seats = AllSeats(board.seats);
  const auto hand = [&](Seat seat) {
    return viewpoint_.Sees(seat) ? Json(ToText(round.view(seat).hand.sorted()))
                                 : Json();
  };
  page_.push_back(
      {{"moment", counter_.last()},
       {"round", round.number()},
       {"events", std::exchange(events_, Json::array())},
       {"hands", ForSeats(seats, hand)},
       {"hand_sizes",
        ForSeats(seats, [&](Seat s) { return board.hand_sizes[s]; })},
       {"top", ToText(board.top())},
       {"colour", ToText(board.colour)},
       {"direction", board.direction},
       {"pending", board.pending},
       {"draw_pile_size", board.draw_pile_size},
       {"scores", Scores(match)},
       {"forfeited", ForSeats(match.forfeited(), std::identity())},
       {"prompt", ToText(round_over ? Prompt::kOver : board.prompt)},
       {"asked",
        ForSeats(round_over ? SeatSet{} : match.asked(), std::identity())},
       {"turn", board.turn},
       {"decisions", Json::array()}});
}

void Moments::EndPage() {
  if (page_.empty()) return;
  const int page = page_[0]["moment"].get<int>() / kMomentsPerPage;
  on_page_(page, {{"moments", std::exchange(page_, Json::array())}});
}

void Moments::Mark(int moment, Seat seat, const char* kind) {
  if (marks_.size() == kMaxMarks) return;
  marks_.push_back({{"moment", moment}, {"seat", seat}, {"kind", kind}});
}

}  // namespace unoref
