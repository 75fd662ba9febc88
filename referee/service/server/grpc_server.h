#pragma once

#include <memory>
#include <string>

#include "referee/platform/system/address.h"
#include "referee/service/server/service.h"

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
