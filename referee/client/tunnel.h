#ifndef REFEREE_CLIENT_TUNNEL_H_
#define REFEREE_CLIENT_TUNNEL_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "referee/system/descriptor.h"
#include "replay/results.h"
#include "unoref/service/v1/service.pb.h"

namespace unoref {

// Either end of a ConnectAgent call: joins it to one socket at a time. Since it
// carries bare bytes, a lent agent meets the same guards as any other.
class Tunnel {
 public:
  // `send` is called on a thread of the tunnel's, and must return once the call
  // is over.
  explicit Tunnel(std::function<bool(const api::Packet&)> send)
      : send_(std::move(send)) {}
  ~Tunnel() { Attach(0, Descriptor()); }

  // Closes the last connection. With no valid socket, the new one is closed
  // too.
  void Attach(int64_t connection, Descriptor socket);

  // May be called from another thread. Drops a packet of another connection.
  void Deliver(const api::Packet& packet);

 private:
  void Pump(int64_t connection, const Descriptor& socket) const;

  const std::function<bool(const api::Packet&)> send_;
  std::mutex mutex_;
  int64_t connection_ = 0;
  std::shared_ptr<const Descriptor> socket_;
  std::jthread pump_;
};

}  // namespace unoref

#endif  // REFEREE_CLIENT_TUNNEL_H_
