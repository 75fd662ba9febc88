// A person's game: a run of one match, as their seat sees it (docs/play.md).
// All of it is read from the log, so nothing is shown that a kill could lose.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "referee/platform/threads/mutex.h"
#include "referee/play/log/disk_folder.h"
#include "referee/play/match/person.h"
#include "replay/site/reviews.h"
#include "replay/site/tournament_reader.h"
#include "replay/transcript/transcript.h"

namespace unoref {

// May be used from any threads at once.
class Game {
 public:
  static constexpr int kMatch = 1;

  // `number` tells it from the other games at the same link.
  static absl::StatusOr<std::shared_ptr<Game>> Open(const std::string& path,
                                                    int number);
  Game(std::shared_ptr<const DiskFolder> folder,
       std::shared_ptr<TournamentReader> reader, int number)
      : folder_(std::move(folder)),
        reader_(std::move(reader)),
        number_(number) {}

  int number() const { return number_; }
  Person& person() { return person_; }
  // Each game has its own, since their cache knows a run only by its id.
  const std::shared_ptr<Reviews>& reviews() const { return reviews_; }

  // The outline, up to a page of the moments from `from` on, and any open
  // question or review.
  absl::StatusOr<Json> State(int from) const;

  // Both are Aborted unless `moment` is the open question's. An answer that is
  // refused changes nothing.
  absl::StatusOr<Json> Hint(int moment) const;
  absl::Status Answer(int moment, const std::string& text);

  // Call it when the run is sealed.
  void End(Json review);
  // These two are refused until then. The reader shows every hand.
  absl::StatusOr<std::shared_ptr<TournamentReader>> Reader() const;
  absl::Status AskForAnother();
  bool another_wanted() const { return another_wanted_; }

 private:
  absl::StatusOr<std::unique_ptr<Table>> Replay(Transcript& transcript) const;
  absl::StatusOr<std::unique_ptr<Table>> TableAsking(int moment) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status CheckEnded() const;
  int64_t LogSize() const;

  const std::shared_ptr<const DiskFolder> folder_;
  const std::shared_ptr<TournamentReader> reader_;
  const int number_;
  const std::shared_ptr<Reviews> reviews_ = std::make_shared<Reviews>();
  Person person_;
  std::atomic<bool> another_wanted_ = false;

  mutable Mutex mutex_;
  int answered_ ABSL_GUARDED_BY(mutex_) = -1;  // The last moment that was.
  Json review_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
