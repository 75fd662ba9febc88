// A match as the viewer draws it (docs/routes.md). Each moment has the whole
// table, so the pages need none of the rules.
#pragma once

#include <functional>

#include "replay/transcript/json.h"
#include "replay/transcript/moment_counter.h"
#include "replay/transcript/transcript.h"

namespace unoref {

inline constexpr int kMomentsPerPage = 250;

class Moments final : public Transcript {
 public:
  using OnPage = std::function<void(int page, Json json)>;

  // Calls `on_page` for the pages from `first_page` to `last_page`.
  Moments(const Plan& plan, Viewpoint viewpoint, int first_page, int last_page,
          OnPage on_page);

  void OnInput(const Table& table, const Input& input) override;
  void OnEvent(const Table& table, const Event& event) override;
  void OnRoundEnd(const Table& table) override;
  void Finish(const Table& table) override;

  // After Finish.
  const Json& outline() const { return outline_; }

 private:
  bool Wanted(int moment) const;
  void Begin(const Match& match, bool round_over);
  void EndPage();
  void Mark(int moment, Seat seat, const char* kind);

  const Plan& plan_;
  const Viewpoint viewpoint_;
  const int first_page_;
  const int last_page_;
  const OnPage on_page_;

  MomentCounter counter_;
  Json events_ = Json::array();  // For the next moment.
  Json page_ = Json::array();
  Json rounds_ = Json::array();
  Json marks_ = Json::array();
  Json outline_;
};

}  // namespace unoref
