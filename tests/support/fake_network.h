// Agents and a clock that exist only as a list of things due to happen.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "referee/play/match/network.h"

namespace unoref {

// What a fake agent does with one decision, after thinking. Its answers are
// those of `builtin:random`.
struct Reaction {
  enum Kind : uint8_t {
    kAnswer,
    kAnswerTwice,
    kAnswerWithStrays,
    kAnswerIllegally,
    kAnswerNothing,
    kHang,
    kCrash,
    kGarble,
  };

  Kind kind = kAnswer;
  Duration think{0};
};

struct FakeAgent {
  int capacity = 1;
  std::function<Reaction()> react = [] { return Reaction(); };
  // How long it takes to come up, each time; nothing if it never does.
  std::function<std::optional<Duration>()> start = [] { return Duration(0); };
  int mebibytes = 10;
};

class FakeNetwork final : public Network, public Clock {
 public:
  explicit FakeNetwork(std::vector<FakeAgent> agents);

  Duration Now() const override { return now_; }
  void Connect(int agent, Listener& listener) override;
  void Disconnect(int agent) override;
  void Send(int agent, absl::string_view batch) override;
  void Dismiss(int agent) override;
  bool Running(int agent) const override {
    return now_ < agents_[agent].gone_at;
  }
  int Mebibytes(int agent) override {
    return agents_[agent].behaviour.mebibytes;
  }
  void Poll(Duration wait, bool thorough) override;
  void Wake() override {}

  // As when the referee dies.
  void StopAll();

  // Time passes while the referee, or the whole machine, does not run.
  void PauseReferee(Duration time) { now_ += time; }
  void PauseMachine(Duration time);

  int connections(int agent) const { return agents_[agent].connections; }
  // These count from StopAll. The first is how many have had a process at once.
  int most_running() const { return most_running_; }
  int dismissed() const { return dismissed_; }
  int64_t messages() const { return messages_; }

  // The first way in which the referee broke the protocol, or "".
  const std::string& breach() const { return breach_; }

 private:
  struct Agent {
    FakeAgent behaviour;
    int connections = 0;
    Duration gone_at{0};
    Listener* listener = nullptr;
    bool up = false;
    bool stuck = false;
    Duration busy_until{0};
    std::optional<wire::Rules> rules = {};
    // By match id: the round, and the number of its next event.
    std::map<uint64_t, std::pair<int, int>> heard = {};
    std::set<uint64_t> playing =
        {};  // Matches that it has not heard the end of.
  };

  struct Happening {
    int agent;
    std::function<void(Listener&)> happen;
  };

  void Expect(bool kept, const char* rule);
  template <typename Message>
  void Hear(Agent& agent, const Message& message, int round);
  void React(int agent, wire::DecideRequest& decision);

  std::vector<Agent> agents_;
  Duration now_{0};
  std::multimap<Duration, Happening> due_;
  std::set<uint64_t> ids_;
  int most_running_ = 0;
  int dismissed_ = 0;
  int64_t messages_ = 0;
  std::string breach_;
};

}  // namespace unoref
