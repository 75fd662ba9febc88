#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "referee/platform/threads/mutex.h"
#include "referee/service/protocol/tunnel.h"
#include "storage/agents.h"

namespace unoref {

// The agents that `unoref connect` has lent. Each has a Unix socket here, at
// which the server's own worker dials it.
class LentAgents {
 public:
  // A ConnectAgent call, after its first request.
  struct Call {
    std::function<bool(api::ConnectAgentRequest&)> read;
    std::function<bool(const api::ConnectAgentResponse&)> write;
    std::function<void()> cancel;
    std::function<bool()> still_allowed;  // Asked about once a second.
  };

  // `folder` must exist.
  explicit LentAgents(const std::filesystem::path& folder);

  // Returns when the call ends.
  absl::Status Serve(const storage::Version& version, const Call& call);

  // `agent` is NAME@VERSION.
  bool Has(const std::string& agent) const;
  std::string SpecOf(const std::string& agent) const {
    return "unix:" + Path(agent);
  }
  int size() const;

 private:
  std::string Path(const std::string& agent) const;
  absl::Status Add(const storage::Version& version);

  const Descriptor folder_;
  mutable Mutex mutex_;
  std::map<std::string, std::string> owners_
      ABSL_GUARDED_BY(mutex_);  // By agent.
};

}  // namespace unoref
