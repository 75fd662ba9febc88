#pragma once

#include <string>
#include <vector>

namespace unoref {

// The IPv4 addresses at which other machines may reach this one.
std::vector<std::string> NetworkHosts();

}  // namespace unoref
