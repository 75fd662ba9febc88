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

absl::Status ConnectedAlready(const std::string& agent) {
  return absl::AlreadyExistsError(agent +
                                  " is connected already; stop that one first");
}

// Until the listener is shut down.
void Accept(const Descriptor& listener, const LentAgents::Call& call,
            Tunnel& tunnel, absl::FunctionRef<absl::Status()> announce) {
  for (int64_t connection = 0;
       call.still_allowed() && !absl::IsAlreadyExists(announce());) {
    pollfd waiting = {listener.get(), POLLIN, 0};
    if (poll(&waiting, 1, 1000) <= 0) continue;
    Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!socket.valid()) break;
    tunnel.Attach(++connection, std::move(socket));
  }
  call.cancel();
}

}  // namespace

LentAgents::LentAgents(const std::filesystem::path& folder, Database& database,
                       std::string server)
    : folder_(open(folder.c_str(), O_PATH | O_CLOEXEC)),
      database_(database),
      server_(std::move(server)) {}

absl::Status LentAgents::Serve(const storage::Version& version,
                               const Call& call) {
  if (const MutexLock lock(mutex_); !agents_.insert(version.spec()).second)
    return ConnectedAlready(version.spec());
  const std::string path = Path(version.spec());
  const absl::Cleanup remove = [&] {
    unlink(path.c_str());
    // It would lapse by itself.
    database_
        .Transact([&](Transaction& t) {
          return storage::EndConnection(t, version.spec(), server_);
        })
        .IgnoreError();
    const MutexLock lock(mutex_);
    agents_.erase(version.spec());
  };
  ASSIGN_OR_RETURN(const Descriptor listener, ListenAt(path));
  RETURN_IF_ERROR(Announce(version.spec()));
  api::ConnectAgentResponse welcome;
  welcome.set_agent(version.spec());
  call.write(welcome);
  Tunnel tunnel([&](const api::Packet& packet) {
    api::ConnectAgentResponse response;
    *response.mutable_packet() = packet;
    return call.write(response);
  });
  const std::jthread accepting([&] {
    Accept(listener, call, tunnel, [&] { return Announce(version.spec()); });
  });
  for (api::ConnectAgentRequest request; call.read(request);) {
    tunnel.Deliver(request.packet());
  }
  call.cancel();
  shutdown(listener.get(), SHUT_RDWR);
  return absl::OkStatus();
}

absl::Status LentAgents::Announce(const std::string& agent) const {
  ASSIGN_OR_RETURN(const bool ours,
                   database_.Fetch(storage::RenewConnection, agent, server_));
  return ours ? absl::OkStatus() : ConnectedAlready(agent);
}

int LentAgents::size() const {
  const MutexLock lock(mutex_);
  return static_cast<int>(agents_.size());
}

// Short enough for a socket, wherever the folder is.
std::string LentAgents::Path(const std::string& agent) const {
  return absl::StrCat(folder_.path(), "/",
                      ToHex(Hasher("lent agent").Add(agent).Finish()));
}

}  // namespace unoref
