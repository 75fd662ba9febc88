// How the driver reaches agents that are not built in. One thread uses it.
#pragma once

#include <string>

#include "referee/play/match/clock.h"
#include "referee/play/wire/convert.h"

namespace unoref {

inline constexpr int kMaxMessageSize = 1 << 20;
inline constexpr int kMaxCapacity = 4096;

// Why a connection is over.
struct Loss {
  std::string reason;
  // The agent sent something that cannot be read, rather than going away.
  bool garbled = false;
};

class Network {
 public:
  // Hears of one agent.
  class Listener {
   public:
    virtual ~Listener() = default;
    // Whether it never has more than one decision open.
    virtual bool strict() const = 0;
    virtual void OnUp(int capacity) = 0;
    virtual void OnAnswers(const wire::PlayResponse& answers) = 0;
    // Nothing more is heard of the agent until it is connected again.
    virtual void OnDown(const Loss& loss) = 0;
    // Trouble that costs no decision, as a clause that follows its name.
    virtual void OnNotice(const std::string& text) = 0;
  };

  virtual ~Network() = default;

  // Starts or dials the agent, having ended any earlier process and connection.
  // None of these three blocks, and a listener may call them.
  virtual void Connect(int agent, Listener& listener) = 0;
  virtual void Disconnect(int agent) = 0;
  // Lets a started agent read what was sent, and then stops it. Its listener
  // hears no more. Connect it again only once it is not `Running`.
  virtual void Dismiss(int agent) = 0;
  virtual bool Running(int agent) const = 0;

  // From now on, an agent may have been edited since the run began.
  virtual void BeginPlay() {}

  // The memory that a started agent's processes have to themselves.
  virtual int Mebibytes(int agent) = 0;

  // Sends an encoded PlayRequest. The agent must be up.
  virtual void Send(int agent, absl::string_view batch) = 0;
  // Says whether the agent owes an answer, for those who watch what it uses.
  virtual void SetAsked(int /*agent*/, bool /*asked*/) {}
  // Stops the processes of all the agents that it can, or lets them go on.
  virtual void Pause(bool /*paused*/) {}

  // Asked when a decision has reached `move_time`: how much of that the machine
  // kept the agent from running.
  virtual Duration TimeWithoutCore(int /*agent*/, Duration /*move_time*/) {
    return {};
  }

  // Asked before an agent is blamed for being late. True if the machine is at
  // fault, and then the run must stop.
  virtual bool MachineAtFault(int /*agent*/) { return false; }

  // Waits up to `wait` for news, and tells the listeners. If `thorough`, it
  // misses nothing that has arrived, which takes longer.
  virtual void Poll(Duration wait, bool thorough) = 0;
  // Ends that wait, or the next. Any thread may call this one.
  virtual void Wake() = 0;
};

}  // namespace unoref
