#ifndef REFEREE_SERVER_LOANS_H_
#define REFEREE_SERVER_LOANS_H_

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "referee/client/tunnel.h"
#include "storage/agents.h"

namespace unoref {

// The agents that `unoref connect` has lent. Each has a Unix socket here, at
// which the server's own worker dials it.
class Loans {
 public:
  // A ConnectAgent call, after its first request.
  struct Call {
    std::function<bool(api::ConnectAgentRequest&)> read;
    std::function<bool(const api::ConnectAgentResponse&)> write;
    std::function<void()> cancel;
    std::function<bool()> still_allowed;  // Asked about once a second.
  };

  // `folder` must exist.
  explicit Loans(const std::filesystem::path& folder);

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
  mutable std::mutex mutex_;
  std::map<std::string, std::string> owners_;  // By agent.
};

}  // namespace unoref

#endif  // REFEREE_SERVER_LOANS_H_
