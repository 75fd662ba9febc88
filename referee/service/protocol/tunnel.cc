#include "referee/service/protocol/tunnel.h"

#include <sys/socket.h>

namespace unoref {

void Tunnel::Attach(int64_t connection, Descriptor socket) {
  const auto shared = std::make_shared<const Descriptor>(std::move(socket));
  {
    const MutexLock lock(mutex_);
    if (socket_) shutdown(socket_->get(), SHUT_RDWR);
    socket_ = shared;
    connection_ = connection;
  }
  pump_ = {};
  if (connection == 0) return;
  pump_ =
      std::jthread([this, connection, shared] { Pump(connection, *shared); });
}

void Tunnel::Deliver(const api::Packet& packet) {
  MutexLock lock(mutex_);
  if (packet.connection() != connection_ || !socket_) return;
  const auto socket = socket_;
  lock.Unlock();
  const std::string& data = packet.data();
  if (send(socket->get(), data.data(), data.size(), MSG_NOSIGNAL) !=
          std::ssize(data) ||
      packet.closed()) {
    shutdown(socket->get(), SHUT_RDWR);
  }
}

void Tunnel::Pump(int64_t connection, const Descriptor& socket) const {
  std::string buffer(size_t{1} << 16, '\0');
  api::Packet packet;
  packet.set_connection(connection);
  while (!packet.closed()) {
    const ssize_t size = read(socket.get(), buffer.data(), buffer.size());
    if (size < 0 && errno == EINTR) continue;
    packet.set_data(buffer.data(), std::max<ssize_t>(size, 0));
    packet.set_closed(size <= 0);
    if (!send_(packet)) return;
  }
}

}  // namespace unoref
