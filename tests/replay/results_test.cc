#include "replay/results/results.h"

#include <gtest/gtest.h>

#include "tests/support/rig.h"

namespace unoref {
namespace {

TEST(Summary, ShowsOnlyTheSpecsThatArePublicAndPlain) {
  stored::Header header = Contest{.agents = 4}.ToHeader();
  header.mutable_agents(0)->set_version(1);
  header.mutable_agents(0)->set_spec("bot@1");
  header.mutable_agents(1)->set_spec("builtin:random");
  header.mutable_agents(2)->set_spec("builtin:,=1+1");
  header.mutable_agents(3)->set_spec("unix:/private");
  FragileFolder folder;
  const RunState state = BeginRun(folder, header);

  const api::Summary summary =
      MakeReport(state, Standings(*state.tournament)).summary();

  std::vector<std::string> specs;
  for (const api::Standing& row : summary.standings())
    specs.push_back(row.spec());
  EXPECT_EQ(specs,
            std::vector<std::string>({"bot@1", "builtin:random", "", ""}));
}

}  // namespace
}  // namespace unoref
