#pragma once

namespace unoref {

// A job's claim on the cores that it shares with other jobs.
class CoreClaim {
 public:
  struct Grant {
    int cores = 0;       // That the job may keep busy from now on.
    bool pause = false;  // It must stop even what is under way, until a grant
                         // says otherwise.
  };

  virtual ~CoreClaim() = default;

  // Call it every few milliseconds, from one thread. The job could use `wanted`
  // cores, and has `busy` ones in the middle of a decision. If it can do
  // nothing meanwhile, this waits a little for a core. With none wanted, it
  // gives them back.
  virtual Grant Renew(int wanted, int busy) = 0;

  // The job is to give up. It is never paused after that.
  virtual bool cancelled() const = 0;
};

}  // namespace unoref
