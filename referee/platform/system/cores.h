#pragma once

#include <sched.h>

namespace unoref {

// The cores that this process may use.
inline int CoreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : 1;
}

}  // namespace unoref
