#include <algorithm>

#include "referee/play/tournament/rematches.h"
#include "referee/play/tournament/stages.h"

namespace unoref {
namespace {

class Swiss final : public Stages {
 public:
  explicit Swiss(const stored::Header& header)
      : Stages(header, int64_t{header.schedule().stages()} *
                           (header.agents_size() / header.schedule().seats())),
        meetings_(field_.size(), std::vector<uint8_t>(field_.size())) {
    BeginStage();
  }

 private:
  // From the top, each place goes to the highest agent of those who have met
  // the table's others least.
  std::vector<int16_t> SeatStage() override {
    std::vector<int16_t> places = ByesLast({field_.rbegin(), field_.rend()});
    const auto byes = places.end() - std::ssize(places) % seats_;
    for (auto place = places.begin(); place != byes; ++place) {
      const auto table = place - (place - places.begin()) % seats_;
      const auto next =
          std::ranges::min_element(place, byes, {}, [&](int agent) {
            int met = 0;
            for (auto seated = table; seated != place; ++seated) {
              met += meetings_[*seated][agent];
            }
            return met;
          });
      std::rotate(place, next, next + 1);
    }
    if (header_.schedule().revision() > 0) {
      AvoidRematches({field_, meetings_, byes_}, seats_, places);
    }
    return places;
  }

  void Review(Stage& stage) override {
    for (const Stage::Table& table : stage.tables) {
      for (const int a : table.agents) {
        for (const int b : table.agents) meetings_[a][b] += a == b ? 0 : 1;
      }
    }
  }

  std::vector<std::vector<uint8_t>> meetings_;
};

}  // namespace

std::unique_ptr<Format> MakeSwiss(const stored::Header& header) {
  return std::make_unique<Swiss>(header);
}

}  // namespace unoref
