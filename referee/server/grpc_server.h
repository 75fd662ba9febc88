#ifndef REFEREE_SERVER_GRPC_SERVER_H_
#define REFEREE_SERVER_GRPC_SERVER_H_

#include <memory>
#include <string>

#include "referee/server/service.h"
#include "referee/text/address.h"

namespace unoref {

// Serves the calls, with health and reflection, until it is destroyed.
class GrpcServer {
 public:
  // With a certificate and its key, in PEM, it uses TLS.
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(
      Service& service, HostAndPort address, const std::string& certificate,
      const std::string& key);
  virtual ~GrpcServer() = default;

  virtual const HostAndPort& address() const = 0;
  virtual void SetHealthy(bool healthy) = 0;
};

}  // namespace unoref

#endif  // REFEREE_SERVER_GRPC_SERVER_H_
