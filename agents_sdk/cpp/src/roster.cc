#include "agents_sdk/cpp/src/roster.h"

#include <exception>
#include <iostream>
#include <stdexcept>

namespace unoref::sdk {
namespace {

// Prints the exception that is being handled, and returns its text.
std::string Report(const char* method) {
  std::string text = std::string(method) + " threw an exception";
  try {
    throw;
  } catch (const std::exception& exception) {
    text += std::string(": ") + exception.what();
  } catch (...) {
    text += " of an unknown type";
  }
  std::cerr << text << "\n";
  return text;
}

}  // namespace

Answer Roster::Decide(const Decision& decision) {
  try {
    return author_.decide ? author_.decide(decision)
                          : BotFor(decision.match_id()).Decide(decision);
  } catch (...) {
    return {Action(), Report("Decide")};
  }
}

void Roster::Observe(const Ending& ending) {
  if (!author_.make_bot) return;
  try {
    BotFor(ending.match_id()).Observe(ending);
  } catch (...) {
    Report("Observe");
  }
  if (ending.match_over()) bots_.erase(ending.match_id());
}

Bot& Roster::BotFor(uint64_t match_id) {
  std::unique_ptr<Bot>& bot = bots_[match_id];
  if (!bot) bot = author_.make_bot();
  if (!bot) throw std::logic_error("the bot factory returned null");
  return *bot;
}

}  // namespace unoref::sdk
