#include "referee/platform/system/sockets.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"

namespace unoref {
namespace {

Descriptor NewSocket(int family) {
  return Descriptor(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

template <typename Value>
bool Configure(const Descriptor& socket, int level, int option, Value value) {
  return setsockopt(socket.get(), level, option, &value, sizeof value) == 0;
}

template <typename Specific>
sockaddr* Generic(Specific& address) {
  return reinterpret_cast<sockaddr*>(&address);
}

sockaddr_un UnixAddress(const std::string& path) {
  sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

Descriptor Connect(const sockaddr* address, socklen_t size,
                   std::chrono::milliseconds patience) {
  Descriptor link = NewSocket(address->sa_family);
  Configure(link, IPPROTO_TCP, TCP_NODELAY, 1);
  // A listener whose backlog is full would otherwise block the caller.
  Configure(link, SOL_SOCKET, SO_SNDTIMEO,
            absl::ToTimeval(absl::FromChrono(patience)));
  if (connect(link.get(), address, size) != 0) return {};
  Configure(link, SOL_SOCKET, SO_SNDTIMEO, timeval{});
  return link;
}

// Tries each address of a host, until `open` gives a valid socket.
Descriptor FirstSocket(const HostAndPort& address,
                       absl::FunctionRef<Descriptor(const addrinfo&)> open) {
  addrinfo wanted = {};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (getaddrinfo(address.bare_host().c_str(),
                  absl::StrCat(address.port).c_str(), &wanted, &found) != 0) {
    return {};
  }
  Descriptor socket;
  for (const addrinfo* next = found; next != nullptr && !socket.valid();
       next = next->ai_next) {
    socket = open(*next);
  }
  freeaddrinfo(found);
  return socket;
}

}  // namespace

Descriptor ConnectTo(const Address& address,
                     std::chrono::milliseconds patience) {
  if (!address.path.empty()) {
    sockaddr_un path = UnixAddress(address.path);
    return Connect(Generic(path), sizeof path, patience);
  }
  return FirstSocket(address.host, [&](const addrinfo& found) {
    return Connect(found.ai_addr, found.ai_addrlen, patience);
  });
}

Descriptor ListenOn(HostAndPort& address) {
  return FirstSocket(address, [&](const addrinfo& found) -> Descriptor {
    Descriptor listener = NewSocket(found.ai_family);
    // The port is at the same place in an address of either family.
    sockaddr_in6 bound = {};
    socklen_t size = sizeof bound;
    if (!Configure(listener, SOL_SOCKET, SO_REUSEADDR, 1) ||
        bind(listener.get(), found.ai_addr, found.ai_addrlen) != 0 ||
        listen(listener.get(), SOMAXCONN) != 0 ||
        getsockname(listener.get(), Generic(bound), &size) != 0) {
      return {};
    }
    address.port = ntohs(bound.sin6_port);
    return listener;
  });
}

absl::StatusOr<Descriptor> ListenAt(const std::string& path) {
  Descriptor listener = NewSocket(AF_UNIX);
  sockaddr_un address = UnixAddress(path);
  if (bind(listener.get(), Generic(address), sizeof address) != 0 ||
      listen(listener.get(), 4) != 0) {
    return SystemError("make", "a socket for the agent");
  }
  return listener;
}

absl::StatusOr<ReservedPort> ReservePort() {
  Descriptor socket = NewSocket(AF_INET);
  sockaddr_in address = {.sin_family = AF_INET,
                         .sin_port = 0,
                         .sin_addr = {htonl(INADDR_LOOPBACK)},
                         .sin_zero = {}};
  socklen_t size = sizeof address;
  if (bind(socket.get(), Generic(address), size) != 0 ||
      getsockname(socket.get(), Generic(address), &size) != 0 ||
      !Configure(socket, SOL_SOCKET, SO_REUSEADDR, 1)) {
    return SystemError("reserve", "a port on 127.0.0.1");
  }
  return ReservedPort{std::move(socket), ntohs(address.sin_port)};
}

}  // namespace unoref
