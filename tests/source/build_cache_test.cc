#include "referee/agents/source/build_cache.h"

#include <gtest/gtest.h>

#include <fstream>

#include "referee/agents/source/archive.h"
#include "referee/agents/source/gitignore.h"
#include "referee/platform/system/files.h"

namespace unoref {
namespace {

TEST(BuildCache, EvictsTheOldestAgentThatIsNotInPlay) {
  namespace fs = std::filesystem;
  std::string folder = testing::TempDir() + "cache-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  std::ofstream(folder + "/agent.toml") << "run = 'true'";
  std::string upload = Pack(folder, ListFolder(folder)->files, 1).value();
  BuildCache cache(folder + "/cache");
  const auto get = [&](const std::string& name) {
    BuildCache::Built built;
    EXPECT_EQ(
        cache.Get({name, HashUpload(upload), [&] { return upload; }}, built),
        absl::OkStatus());
    return built;
  };

  const BuildCache::Built playing = get("playing");
  const std::string idle = get("idle").spec.directory;
  for (int i = 0; i < 300; ++i) get(absl::StrCat("other-", i));

  EXPECT_TRUE(fs::exists(playing.spec.directory));
  EXPECT_FALSE(fs::exists(idle));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder + "/cache"), {}), 256);
  RemoveTree(folder);
}

}  // namespace
}  // namespace unoref
