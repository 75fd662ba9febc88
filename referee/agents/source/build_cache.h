#pragma once

#include <filesystem>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"
#include "referee/platform/threads/core_claim.h"
#include "referee/platform/threads/keyed_lock.h"

namespace unoref {

std::string HashUpload(absl::string_view upload);

// Submitted agents, unpacked and built in the sandbox. It keeps those used most
// lately. It may be used from any threads at once, but by one process.
class BuildCache {
 public:
  struct Request {
    std::string name;
    std::string upload_hash;
    absl::FunctionRef<absl::StatusOr<std::string>()> download;
    Resources resources = {};
    CoreClaim* claim = nullptr;
  };

  // After a failure, it has what was known by then.
  struct Built {
    Spec spec = {};  // Sandboxed. It has no command until it is unpacked.
    bool fresh = false;
    std::string advice = {};  // Lines on what of the upload goes unused.
    std::string output = {};  // Of the build, if it is fresh.
    Descriptor hold = {};     // While it is open, the agent is not evicted.
  };

  // Clears away builds that were cut short.
  explicit BuildCache(const std::filesystem::path& folder);

  // An upload that cannot be unpacked or built is InvalidArgument, and one
  // whose runtime is not here is NotFound. Neither leaves anything behind.
  absl::Status Get(const Request& request, Built& built);

  // Unless it is held.
  void Remove(const std::string& name, const std::string& upload_hash);

 private:
  std::filesystem::path Home(const std::string& name,
                             const std::string& upload_hash) const;
  void EvictOldest() const;

  const std::filesystem::path folder_;
  KeyedLock busy_{1024};
};

}  // namespace unoref
