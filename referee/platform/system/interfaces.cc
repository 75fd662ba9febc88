#include "referee/platform/system/interfaces.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <array>

namespace unoref {

std::vector<std::string> NetworkHosts() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  std::vector<std::string> hosts;
  for (const ifaddrs* one = first; one != nullptr; one = one->ifa_next) {
    if (one->ifa_addr == nullptr || one->ifa_addr->sa_family != AF_INET ||
        (one->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
      continue;
    std::array<char, INET_ADDRSTRLEN> text = {};
    inet_ntop(AF_INET,
              &reinterpret_cast<const sockaddr_in*>(one->ifa_addr)->sin_addr,
              text.data(), text.size());
    hosts.emplace_back(text.data());
  }
  freeifaddrs(first);
  return hosts;
}

}  // namespace unoref
