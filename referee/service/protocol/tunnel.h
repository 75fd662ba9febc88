#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <thread>

#include "referee/platform/system/descriptor.h"
#include "referee/platform/threads/mutex.h"
#include "referee/service/protocol/messages.h"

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
  Mutex mutex_;
  int64_t connection_ ABSL_GUARDED_BY(mutex_) = 0;
  std::shared_ptr<const Descriptor> socket_ ABSL_GUARDED_BY(mutex_);
  std::jthread pump_;
};

}  // namespace unoref
