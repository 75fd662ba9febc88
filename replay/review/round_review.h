// One round's chances, luck and mistakes, as the viewer draws them
// (docs/routes.md). From a seat's viewpoint, all of it comes from what that
// seat knew at each moment.

#pragma once

#include <functional>
#include <vector>

#include "replay/review/draws.h"
#include "replay/review/judgement.h"
#include "replay/review/seat_follower.h"
#include "replay/transcript/json.h"
#include "replay/transcript/moment_counter.h"
#include "replay/transcript/transcript.h"

namespace unoref {

class RoundReview final : public Transcript {
 public:
  using OnRound = std::function<void(int round, Json json)>;

  // Calls `on_round` for the rounds from `first_round` to `last_round`. Where
  // an unfinished match stands, the seats that are due have their answers
  // valued. A seat that the match lacks has no rounds.
  RoundReview(Viewpoint viewpoint, int first_round, int last_round,
              OnRound on_round);

  void OnInput(const Table& table, const Input& input) override;
  void OnEvent(const Table& table, const Event& event) override;
  void OnRoundEnd(const Table& table) override;
  void Finish(const Table& table) override;

 private:
  struct Judged {
    int index;  // In `moments_`.
    int decision;
    Seat seat;
    Judgement judgement;
  };

  bool Wanted(const Table& table) const;
  void AddMoment(const Table& table);
  void AddDecision(const Table& table, const SeatFollower& follower,
                   const Action* played);
  void EndRound(const Table& table);

  const Viewpoint viewpoint_;
  const int first_round_;
  const int last_round_;
  const OnRound on_round_;
  MomentCounter counter_;
  std::vector<SeatFollower> followers_;  // The seats that the viewpoint sees.
  Draws draws_;
  Json moments_ = Json::array();
  std::vector<Judged> judged_;
};

}  // namespace unoref
