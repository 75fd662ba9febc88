#include "referee/cli/person/game.h"

#include <chrono>
#include <thread>

#include "referee/game/rules/notation.h"
#include "referee/platform/status.h"
#include "referee/play/tournament/tournament.h"
#include "replay/audit/match_replay.h"
#include "replay/review/round_review.h"
#include "replay/site/folder_reader.h"
#include "replay/site/moments.h"
#include "replay/transcript/question.h"

namespace unoref {
namespace {

// In a window, an answer is stored only once every bot has given its own.
constexpr std::chrono::seconds kLongestWaitForLog(5);

bool AsksPerson(const Match& match) {
  return match.asked().contains(Person::kSeat) &&
         Person::IsAsked(match.round().view(Person::kSeat));
}

// For each card that may lead several, the rest of the hand that may follow it.
Json FollowersJson(const View& view) {
  Json followers = Json::object();
  for (const Card lead : PlayableCards(view)) {
    if (!MayLeadSeveral(view.board, lead)) continue;
    Hand rest = view.hand;
    rest.Remove(lead);
    for (const Card card : rest.sorted()) {
      if (card.rank() == lead.rank())
        followers[ToText(lead)].push_back(ToText(card));
    }
  }
  return followers;
}

}  // namespace

absl::StatusOr<std::shared_ptr<Game>> Game::Open(const std::string& path,
                                                 int number) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const DiskFolder> folder,
                   DiskFolder::Open(path));
  ASSIGN_OR_RETURN(auto reader, OpenFolderReader(folder, "Your game"));
  return std::make_shared<Game>(folder, std::move(reader), number);
}

absl::StatusOr<Json> Game::State(int from) const {
  const int page = from / kMomentsPerPage;
  Json shown = Json::array();
  Moments moments(reader_->plan(), Viewpoint(Person::kSeat), page, page,
                  [&](int /*page*/, Json json) {
                    for (Json& moment : json["moments"]) {
                      if (moment["moment"] >= from)
                        shown.push_back(std::move(moment));
                    }
                  });
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(const auto table, Replay(moments));
  const Match& match = table->match();
  const int last = moments.outline()["moments"].get<int>() - 1;
  Json question;
  if (AsksPerson(match) && last != answered_) {
    question = QuestionJson(match, Person::kSeat);
    question["moment"] = last;
    question["followers"] = FollowersJson(match.round().view(Person::kSeat));
  }
  return Json{{"game", number_},
              {"outline", moments.outline()},
              {"moments", std::move(shown)},
              {"question", std::move(question)},
              {"review", review_}};
}

absl::StatusOr<Json> Game::Hint(int moment) const {
  MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(const auto table, TableAsking(moment));
  lock.Unlock();
  const int round = table->match().round().number();
  absl::StatusOr<Json> hint =
      absl::NotFoundError("there is no hint so late in a round");
  RoundReview review(Viewpoint(Person::kSeat), round, round,
                     [&](int /*round*/, Json json) {
                       for (Json& one : json["moments"]) {
                         if (one["moment"] == moment)
                           hint = std::move(one["decisions"][0]);
                       }
                     });
  RETURN_IF_ERROR(Replay(review).status());
  return hint;
}

absl::Status Game::Answer(int moment, const std::string& text) {
  MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(const auto table, TableAsking(moment));
  const Action action = ParseAction(text);
  const Fault fault =
      FindFault(table->match().round().view(Person::kSeat), action);
  if (fault != Fault::kNone)
    return BadInput(
        ToText(fault == Fault::kTimeout ? Fault::kWrongKind : fault));
  const int64_t size = LogSize();
  answered_ = moment;
  person_.Answer(action);
  lock.Unlock();

  const auto deadline = std::chrono::steady_clock::now() + kLongestWaitForLog;
  while (LogSize() == size && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return absl::OkStatus();
}

void Game::End(Json review) {
  const MutexLock lock(mutex_);
  review_ = std::move(review);
}

absl::StatusOr<std::shared_ptr<TournamentReader>> Game::Reader() const {
  RETURN_IF_ERROR(CheckEnded());
  return reader_;
}

absl::Status Game::AskForAnother() {
  RETURN_IF_ERROR(CheckEnded());
  another_wanted_ = true;
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Table>> Game::Replay(
    Transcript& transcript) const {
  const Plan& plan = reader_->plan();
  auto table = ReplayMatch(*folder_, plan, kMatch, &transcript);
  // The log has nothing of a match until its first answer.
  if (absl::IsNotFound(table.status())) {
    table = std::make_unique<Table>(
        plan.setup, *Tournament(plan).FixtureOf(kMatch), &transcript);
  }
  // An account of damage may name hidden cards.
  if (absl::IsDataLoss(table.status()))
    return absl::DataLossError("the log is damaged; unoref verify says where");
  if (table.ok()) transcript.Finish(**table);
  return table;
}

absl::StatusOr<std::unique_ptr<Table>> Game::TableAsking(int moment) const {
  if (moment == answered_)
    return absl::AbortedError("you have answered that already");
  Moments moments(reader_->plan(), Viewpoint(Person::kSeat), -1, -1, {});
  ASSIGN_OR_RETURN(auto table, Replay(moments));
  const int last = moments.outline()["moments"].get<int>() - 1;
  if (table->match().over()) return absl::AbortedError("the game is over");
  if (moment < last) return absl::AbortedError("the game has moved on");
  if (moment > last || !AsksPerson(table->match()))
    return absl::AbortedError("it is not your turn yet");
  return table;
}

absl::Status Game::CheckEnded() const {
  const MutexLock lock(mutex_);
  if (!review_.is_null()) return absl::OkStatus();
  return absl::AbortedError("that must wait until the game is over");
}

int64_t Game::LogSize() const {
  return folder_->Size(SegmentName(SegmentOf(kMatch))).value_or(0);
}

}  // namespace unoref
