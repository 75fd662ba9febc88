#include "replay/results.h"

#include <gtest/gtest.h>

#include "referee/log/memory_folder.h"
#include "replay/audit.h"

namespace unoref {
namespace {

TEST(Summary, ShowsOnlyTheSpecsThatArePublicAndPlain) {
  stored::Header header;
  SetRules(Options(), header);
  header.set_fault_limit(1);
  header.set_secret(std::string(32, 's'));
  header.mutable_schedule()->set_format(stored::Schedule::FORMAT_ROUND_ROBIN);
  header.mutable_schedule()->set_seats(2);
  header.mutable_schedule()->set_matches(1);
  for (const char* spec :
       {"bot@1", "builtin:random", "builtin:,=1+1", "unix:/private"}) {
    stored::Agent& agent = *header.add_agents();
    agent.set_name(std::to_string(header.agents_size()));
    agent.set_spec(spec);
  }
  header.mutable_agents(0)->set_version(1);
  MemoryFolder folder(kRunFile, "");
  ASSERT_TRUE(RunFile::Create(folder, header).ok());
  const RunState state = ReadRunFile(folder).value();

  const api::Summary summary =
      Summarise(*state.tournament, state.file, Standings(*state.tournament));

  std::vector<std::string> specs;
  for (const api::Standing& row : summary.standings())
    specs.push_back(row.spec());
  EXPECT_EQ(specs,
            std::vector<std::string>({"bot@1", "builtin:random", "", ""}));
}

}  // namespace
}  // namespace unoref
