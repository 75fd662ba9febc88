// The input is a line for `judge`.
#include "replay/cases/judge.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  unoref::Judge({data, size}).IgnoreError();
  return 0;
}
