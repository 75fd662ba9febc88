#pragma once

#include <cstdio>
#include <cstdlib>

// An assertion that stays in a release build, for what no input can make false.
// To stop is safe, since a log resumes. To go on might store a wrong result.
#define INVARIANT(condition)                                            \
  if (const bool holds{condition}; !holds) [[unlikely]]                 \
  std::fprintf(stderr, "unoref: a bug: %s:%d: %s is false\n", __FILE__, \
               __LINE__, #condition),                                   \
      std::abort()
