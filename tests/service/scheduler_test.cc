#include "referee/service/shares/scheduler.h"

#include <gmock/gmock.h>

namespace unoref {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Task = Scheduler::Task;

std::vector<std::string> Chosen(const std::vector<Task>& tasks,
                                const Scheduler::Worker& worker,
                                double now = 0) {
  std::vector<std::string> keys;
  for (const auto choice : Scheduler(tasks, now).Choose(worker))
    keys.push_back(tasks[choice.task].key);
  return keys;
}

TEST(Scheduler, WhoHasUsedLeastGoesFirstAndOldUseFades) {
  const std::vector<Task> tasks = {{"1", "ada", 100, 0}, {"2", "ben", 80, 600}};
  EXPECT_THAT(Chosen({tasks[0], {"2", "ben", 80, 0}}, {1000}),
              ElementsAre("2", "1"));
  EXPECT_THAT(Chosen(tasks, {1000}, 600), ElementsAre("1", "2"));
}

TEST(Scheduler, ManyTournamentsPushBackOnlyTheirOwners) {
  const std::vector<Task> tasks = {
      {"1", "ada"},
      {"2", "ada"},
      {"3", "ada"},
      {"4", "ben"},
      {.key = "5", .account = "cy", .leased = true}};
  EXPECT_THAT(Scheduler(tasks, 0).Places(), ElementsAre(1, 3, 4, 2, 0));
}

TEST(Scheduler, TheLadderComesLastButNotForEver) {
  EXPECT_THAT(Chosen({{"1", "", 5}, {"2", "ada", 90}}, {1000}),
              ElementsAre("2", "1"));
  EXPECT_THAT(Chosen({{"1", "", 5}, {"2", "ada", 200}}, {1000}),
              ElementsAre("1", "2"));
}

TEST(Scheduler, ATaskWaitsOutItsFailure) {
  const std::vector<Task> tasks = {
      {.key = "1", .account = "ada", .not_before = 5}};
  EXPECT_THAT(Chosen(tasks, {1000}, 4), IsEmpty());
  EXPECT_THAT(Chosen(tasks, {1000}, 5), ElementsAre("1"));
}

TEST(Scheduler, AUsersSubmissionsGoOneAtATimeAndInOrder) {
  const auto submission = [](const char* key, const char* owner, bool leased) {
    return Task{.key = key,
                .account = owner,
                .has_free_job = !leased,
                .leased = leased,
                .lane = owner};
  };
  const std::vector<Task> tasks = {
      submission("s1", "ada", true), submission("s2", "ada", false),
      submission("s3", "ben", false), submission("s4", "ben", false)};
  EXPECT_THAT(Chosen(tasks, {1000, {}, 2}), ElementsAre("s3"));
  EXPECT_THAT(Chosen(tasks, {1000, {{"s1", 0}}, 1}), IsEmpty());
}

TEST(Scheduler, WhenMemoryIsShortAHeavyUserMakesRoomButBuiltInBotsNeedNone) {
  std::vector<Task> tasks = {
      {.key = "1",
       .account = "ada",
       .used = 500,
       .leased = true,
       .least_mebibytes = 100},
      {.key = "2", .account = "ben", .least_mebibytes = 400},
      {"3", "cy", 900}};
  Scheduler::Worker worker = {1000, {{"1", 700}}};
  EXPECT_THAT(Chosen(tasks, worker), ElementsAre("3"));
  worker.extend = "1";
  EXPECT_THAT(Chosen(tasks, worker), IsEmpty());
  // Between equals, nobody's bots are stopped.
  tasks[1].used = 490;
  EXPECT_THAT(Chosen(tasks, worker), ElementsAre("1"));
}

TEST(Scheduler, OneUserLeavesAQuarterOfTheMemoryForOthers) {
  const std::vector<Task> tasks = {
      {.key = "1", .account = "ada", .leased = true},
      {.key = "2", .account = "ada", .least_mebibytes = 100},
      {.key = "3", .account = "ben", .used = 900, .least_mebibytes = 100}};
  EXPECT_THAT(Chosen(tasks, {1000, {{"1", 700}}}), ElementsAre("3"));
  EXPECT_EQ(Scheduler(tasks, 0).Choose({1000})[0].mebibytes, 750);
}

}  // namespace
}  // namespace unoref
