// A bot with memory. It notes which colour the other seats could not follow,
// and steers play back to it.
#include <memory>

#include "unoref/agent.h"
#include "unoref/cards.h"

namespace {

namespace sdk = unoref::sdk;
namespace v1 = unoref::agent::v1;

class CountingBot final : public sdk::Bot {
 public:
  sdk::Answer Decide(const sdk::Decision& decision) override {
    for (const v1::Event& event : decision.events()) {
      if (event.reason() == v1::DRAW_REASON_CHOSEN &&
          event.seat() != decision.view().seat()) {
        weak_colour_ = active_colour_;
      } else if (event.kind() == v1::Event::KIND_PLAYED) {
        active_colour_ = ColourAfter(event);
      }
    }
    for (const sdk::Action& action : decision.legal()) {
      if (!action.cards().empty() && !action.bluff() &&
          ColourAfter(action) == weak_colour_) {
        return {action, sdk::TextOf(action.cards(0)) + " is hard to follow"};
      }
    }
    return decision.legal(0);
  }

  void Observe(const sdk::Ending& /*ending*/) override {
    active_colour_ = weak_colour_ = v1::COLOUR_UNSPECIFIED;
  }

 private:
  template <typename Play>
  static v1::Colour ColourAfter(const Play& play) {
    const int top = *play.cards().rbegin();
    return sdk::IsBlack(top) ? play.colour() : sdk::ColourOf(top);
  }

  v1::Colour active_colour_ = v1::COLOUR_UNSPECIFIED;
  v1::Colour weak_colour_ = v1::COLOUR_UNSPECIFIED;
};

}  // namespace

int main() {
  return sdk::Serve([] { return std::make_unique<CountingBot>(); },
                    {.name = "counting"});
}
