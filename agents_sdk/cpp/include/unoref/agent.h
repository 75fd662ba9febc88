// The C++ SDK for unoref agents. The messages are those of agent.proto, which
// documents every field.
//
//   int main() {
//     return unoref::sdk::Serve([](const unoref::sdk::Decision& decision) {
//       return decision.legal(0);
//     });
//   }
#ifndef UNOREF_AGENT_H_
#define UNOREF_AGENT_H_

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "unoref/agent/v1/agent.pb.h"

namespace unoref::sdk {

using Action = agent::v1::Action;
using Ending = agent::v1::ObserveRequest;

// Its `rules` are always set. It is valid only during the call that gets it.
using Decision = agent::v1::DecideRequest;

struct Answer {
  // Implicit, so that a bot can return a legal action as it is.
  Answer(Action action, std::string note = "")  // NOLINT(*-explicit-*)
      : action(std::move(action)), note(std::move(note)) {}

  Action action;
  std::string note;  // For the replay; the log keeps 256 bytes.
};

// A bot with memory. A process plays many matches at once, so the SDK makes one
// object for each match and seat, and destroys it when the match is over. After
// a restart or a resume, a new object joins in at the current round.
//
// An exception is printed, and costs that one decision. A referee's calls come
// one at a time; only those of two referees can overlap.
class Bot {
 public:
  virtual ~Bot() = default;

  virtual Answer Decide(const Decision& decision) = 0;

  // Hears how each round ends, and the match.
  virtual void Observe(const Ending& /*ending*/) {}
};

struct ServeOptions {
  std::string name = "bot";
  // HOST:PORT or unix:PATH. By default, the referee's $UNOREF_ADDRESS.
  std::string address = {};
  // How many decisions the referee may have open at once.
  int capacity = 1024;
};

// Each serves until the process is stopped. If it cannot listen, it prints why
// and returns an exit status for `main`. Do slow set-up, such as loading a
// model, before the call: no clock runs until then.
int Serve(const std::function<Answer(const Decision&)>& decide,
          const ServeOptions& options = {});
int Serve(const std::function<std::unique_ptr<Bot>()>& make_bot,
          const ServeOptions& options = {});

}  // namespace unoref::sdk

#endif  // UNOREF_AGENT_H_
