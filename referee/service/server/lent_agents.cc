#include "referee/service/server/lent_agents.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "referee/game/chance/hash.h"
#include "referee/platform/system/sockets.h"

namespace unoref {
namespace {

constexpr int kMaxLentEach = 16;

// Until the listener is shut down.
void Accept(const Descriptor& listener, const LentAgents::Call& call,
            Tunnel& tunnel) {
  for (int64_t connection = 0; call.still_allowed();) {
    pollfd waiting = {listener.get(), POLLIN, 0};
    if (poll(&waiting, 1, 1000) <= 0) continue;
    Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!socket.valid()) break;
    tunnel.Attach(++connection, std::move(socket));
  }
  call.cancel();
}

}  // namespace

LentAgents::LentAgents(const std::filesystem::path& folder)
    : folder_(open(folder.c_str(), O_PATH | O_CLOEXEC)) {}

absl::Status LentAgents::Serve(const storage::Version& version,
                               const Call& call) {
  RETURN_IF_ERROR(Add(version));
  const std::string path = Path(version.spec());
  const absl::Cleanup remove = [&] {
    unlink(path.c_str());
    const MutexLock lock(mutex_);
    owners_.erase(version.spec());
  };
  ASSIGN_OR_RETURN(const Descriptor listener, ListenAt(path));
  api::ConnectAgentResponse welcome;
  welcome.set_agent(version.spec());
  call.write(welcome);
  Tunnel tunnel([&](const api::Packet& packet) {
    api::ConnectAgentResponse response;
    *response.mutable_packet() = packet;
    return call.write(response);
  });
  const std::jthread accepting([&] { Accept(listener, call, tunnel); });
  for (api::ConnectAgentRequest request; call.read(request);) {
    tunnel.Deliver(request.packet());
  }
  call.cancel();
  shutdown(listener.get(), SHUT_RDWR);
  return absl::OkStatus();
}

absl::Status LentAgents::Add(const storage::Version& version) {
  const MutexLock lock(mutex_);
  const std::string& owner = version.about.owner();
  if (owners_.contains(version.spec())) {
    return absl::AlreadyExistsError(
        version.spec() + " is connected already; stop that one first");
  }
  if (std::ranges::count_if(owners_, [&](const auto& lent) {
        return lent.second == owner;
      }) >= kMaxLentEach) {
    return absl::ResourceExhaustedError(
        absl::StrCat("a user may connect ", kMaxLentEach, " agents at once"));
  }
  owners_[version.spec()] = owner;
  return absl::OkStatus();
}

bool LentAgents::Has(const std::string& agent) const {
  const MutexLock lock(mutex_);
  return owners_.contains(agent);
}

int LentAgents::size() const {
  const MutexLock lock(mutex_);
  return static_cast<int>(owners_.size());
}

// Short enough for a socket, wherever the folder is.
std::string LentAgents::Path(const std::string& agent) const {
  return absl::StrCat(folder_.path(), "/",
                      ToHex(Hasher("lent agent").Add(agent).Finish()));
}

}  // namespace unoref
