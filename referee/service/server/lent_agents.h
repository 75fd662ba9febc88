#pragma once

#include <filesystem>
#include <functional>
#include <set>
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

  // `folder` must exist. The database tells other servers that `server` has
  // them.
  LentAgents(const std::filesystem::path& folder, Database& database,
             std::string server);

  // Returns when the call ends.
  absl::Status Serve(const storage::Version& version, const Call& call);

  // `agent` is NAME@VERSION.

  std::string SpecOf(const std::string& agent) const {
    return "unix:" + Path(agent);
  }
  int size() const;

 private:
  std::string Path(const std::string& agent) const;
  absl::Status Announce(const std::string& agent) const;

  const Descriptor folder_;
  Database& database_;
  const std::string server_;
  mutable Mutex mutex_;
  std::set<std::string> agents_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
