#ifndef REFEREE_TRANSPORT_LOCAL_SOCKET_H_
#define REFEREE_TRANSPORT_LOCAL_SOCKET_H_

#include <netinet/in.h>

#include <string>

#include "referee/log/descriptor.h"

namespace unoref {

sockaddr_in Loopback(int port);

// A connection to a Unix socket, or to a port of 127.0.0.1. It is not valid if
// nothing accepts it within a moment.
Descriptor ConnectToPath(const std::string& path);
Descriptor ConnectToPort(int port);

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_LOCAL_SOCKET_H_
