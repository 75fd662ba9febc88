#include "referee/transport/local_socket.h"

#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace unoref {
namespace {

template <typename Address>
Descriptor Connect(int family, const Address& address) {
  Descriptor client(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  // A listener whose backlog is full would otherwise block the caller.
  const timeval patience = {.tv_sec = 0, .tv_usec = 1000};
  setsockopt(client.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  const auto* generic = reinterpret_cast<const sockaddr*>(&address);
  if (connect(client.get(), generic, sizeof address) != 0) return {};
  return client;
}

}  // namespace

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET,
          .sin_port = htons(port),
          .sin_addr = {htonl(INADDR_LOOPBACK)},
          .sin_zero = {}};
}

Descriptor ConnectToPath(const std::string& path) {
  sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return Connect(AF_UNIX, address);
}

Descriptor ConnectToPort(int port) {
  Descriptor client = Connect(AF_INET, Loopback(port));
  const int on = 1;
  setsockopt(client.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return client;
}

}  // namespace unoref
