// simulator FIRST_SEED COUNT
#include <iostream>

#include "absl/strings/numbers.h"
#include "tests/simulator/simulation.h"

int main(int argc, char** argv) {
  uint64_t first = 0;
  uint64_t count = 0;
  if (argc != 3 || !absl::SimpleAtoi(argv[1], &first) ||
      !absl::SimpleAtoi(argv[2], &count)) {
    std::cerr << "usage: simulator FIRST_SEED COUNT\n";
    return 2;
  }
  unoref::Trouble trouble;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    const absl::Status status = unoref::Simulate(seed, trouble);
    if (status.ok()) continue;
    std::cerr << "seed " << seed << " broke a promise: " << status.message()
              << "\nTo repeat it: " << argv[0] << " " << seed << " 1\n";
    return 1;
  }
  std::cout << count << " seeds passed, with " << trouble.resumes
            << " resumes (" << trouble.resumed_in_mid_match
            << " in mid-match), " << trouble.timeouts << " timeouts, "
            << trouble.illegal << " illegal moves, " << trouble.retired
            << " agents retired, " << trouble.dismissed
            << " stopped for lack of room, " << trouble.divided
            << " lives with several drivers and " << trouble.digests_compared
            << " digests compared\n";
  return 0;
}
