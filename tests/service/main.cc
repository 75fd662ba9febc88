#include <gmock/gmock.h>

#include "referee/platform/system/reaper.h"

int main(int argc, char** argv) {
  // PostgreSQL runs under a reaper, which is this program again.
  if (argc == 4 && argv[0] == unoref::kReaperName)
    return unoref::RunReaper(argv[1], argv[2], argv[3]);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
