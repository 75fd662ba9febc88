#include "referee/play/log/frame.h"

#include <gtest/gtest.h>

#include "referee/game/rules/notation.h"
#include "referee/play/log/packing.h"
#include "tests/support/wild_play.h"

namespace unoref {
namespace {

std::string ThreeFrames() {
  Chain chain(7);
  std::string bytes = chain.Extend("one");
  bytes += chain.Extend("two");
  return bytes + chain.Extend("six");
}

constexpr size_t kFrameSize = 24;

// The payloads, then how the reading ended.
std::string ReadAll(const std::string& bytes) {
  FragileFolder folder;
  folder["f"] = bytes;
  FrameReader reader(folder, "f", 0, std::ssize(bytes));
  Chain chain(7);
  std::string seen;
  while (true) {
    const auto next = reader.Next();
    if (!next.ok()) return seen + "damaged";
    const std::optional<Frame>& frame = *next;
    if (!frame)
      return seen + (reader.offset() < std::ssize(bytes) ? "torn" : "end");
    if (!chain.Follow(*frame)) return seen + "damaged";
    seen += std::string(frame->payload) + " ";
  }
}

TEST(Frames, ComeBackInOrder) {
  EXPECT_EQ(ReadAll(ThreeFrames()), "one two six end");
}

TEST(Frames, AnyCutWithOrWithoutZerosAfterItIsATornTail) {
  for (size_t size = 2 * kFrameSize + 1; size < 3 * kFrameSize; ++size) {
    const std::string cut = ThreeFrames().substr(0, size);
    EXPECT_EQ(ReadAll(cut), "one two torn") << size;
    EXPECT_EQ(ReadAll(cut + std::string(100'000, '\0')), "one two torn")
        << size;
  }
}

TEST(Frames, AChangeBeforeTheLastFrameIsNeverTakenForATornTail) {
  for (size_t at = kFrameSize; at < 2 * kFrameSize; ++at) {
    for (int bit = 0; bit < 8; ++bit) {
      std::string bytes = ThreeFrames();
      bytes[at] = static_cast<char>(bytes[at] ^ 1 << bit);
      EXPECT_EQ(ReadAll(bytes), "one damaged") << at;
    }
  }
}

TEST(Frames, ALostOrMovedFrameBreaksTheChain) {
  const std::string bytes = ThreeFrames();
  EXPECT_EQ(ReadAll(bytes.substr(kFrameSize)), "damaged");
  EXPECT_EQ(ReadAll(bytes.substr(0, kFrameSize) + bytes), "one damaged");
}

TEST(Frames, AnOversizedFrameOrAForeignFileIsDamage) {
  EXPECT_EQ(
      ReadAll(Chain(7).Extend(std::string(kMaxPayload + 1, 'x')).substr(0, 50)),
      "damaged");
  EXPECT_EQ(ReadAll(std::string(10'000, 'x')), "damaged");
}

class PackingChecker final : public Observer {
 public:
  void OnEvent(const Event& event) override {
    std::string packed;
    Pack(event, packed);
    absl::string_view rest = packed;
    Pile cards;
    const Event read = UnpackEvent(rest, cards).value_or(Event{.seat = -1});
    EXPECT_TRUE(rest.empty() && Fields(read) == Fields(event))
        << ToText(event.kind);
    kinds.insert(event.kind);
  }

  BitSet<Event::Kind> kinds;

 private:
  static std::tuple<Event::Kind, Seat, Colour, DrawReason, Fault, int,
                    absl::Span<const Card>>
  Fields(const Event& e) {
    return {e.kind, e.seat, e.colour, e.reason, e.fault, e.number, e.cards};
  }
};

TEST(Packing, EveryKindOfInputAndEventComesBackAsItWas) {
  PackingChecker checker;
  PlayWildly(300, checker, [](const Match& match, World, Rng& rng) {
    const Seat seat = match.asked().first();
    const Action action = WildAction(match.round().view(seat), rng);
    std::string packed;
    Pack(Move{seat, action}, packed);
    absl::string_view rest = packed;
    const Move read = UnpackMove(rest).value_or(Move{-1, {}});
    ASSERT_TRUE(rest.empty() && read.seat == seat && read.action == action);
  });
  EXPECT_EQ(checker.kinds.size(), 20);
}

}  // namespace
}  // namespace unoref
