#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>

#include "unoref/agent.h"

namespace unoref::sdk {

// The author's code: one of the two is set.
struct Author {
  std::function<Answer(const Decision&)> decide;
  std::function<std::unique_ptr<Bot>()> make_bot;
};

// The bot objects of the matches in progress. No exception gets past it.
class Roster {
 public:
  explicit Roster(const Author& author) : author_(author) {}

  Answer Decide(const Decision& decision);
  void Observe(const Ending& ending);

 private:
  Bot& BotFor(uint64_t match_id);

  const Author& author_;
  std::unordered_map<uint64_t, std::unique_ptr<Bot>> bots_;
};

}  // namespace unoref::sdk
