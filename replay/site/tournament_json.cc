#include "replay/site/tournament_json.h"

#include <ranges>

#include "replay/results.h"

namespace unoref {
namespace {

constexpr size_t kMaxHeadToHead = 64;

template <typename Agents>
Json Names(const Plan& plan, const Agents& agents) {
  Json names = Json::array();
  for (const int agent : agents) names.push_back(plan.name(agent));
  return names;
}

Json HeadToHead(const Tournament& tournament,
                const std::vector<Standing>& standings) {
  const Outcomes& outcomes = tournament.outcomes();
  const size_t size = std::min(standings.size(), kMaxHeadToHead);
  std::vector<int> agents;
  std::vector<size_t> row_of(outcomes.agents, size);
  for (size_t row = 0; row < size; ++row) {
    agents.push_back(standings[row].agent);
    row_of[agents.back()] = row;
  }
  std::vector met(size, std::vector<int>(size));
  auto ahead = met;
  for (size_t at = 0; size > 0 && at < outcomes.places.size(); ++at) {
    const Outcomes::Place place = outcomes.places[at];
    for (size_t next = at + 1; next % outcomes.seats != 0; ++next) {
      const size_t i = row_of[place.agent];
      const size_t j = row_of[outcomes.places[next].agent];
      if (i == size || j == size) continue;
      ++met[i][j];
      ++met[j][i];
      if (place.rank < outcomes.places[next].rank) ++ahead[i][j];
    }
  }
  return {{"agents", Names(tournament.plan(), agents)},
          {"met", met},
          {"ahead", ahead}};
}

Json SeriesJson(const Stage::Series& series) {
  return {{"scores", series.scores},
          {"first_match", series.first_match},
          {"last_match", series.last_match}};
}

Json StagesJson(const Tournament& tournament) {
  Json stages = Json::array();
  for (const Stage& stage : tournament.format().stages()) {
    Json tables = Json::array();
    for (const Stage::Table& table : stage.tables) {
      Json json = {{"agents", Names(tournament.plan(), table.agents)}};
      json.update(SeriesJson(table.series));
      for (const Stage::Series& series : table.tie_breaks) {
        json["tie_breaks"].push_back(SeriesJson(series));
      }
      tables.push_back(std::move(json));
    }
    stages.push_back({{"byes", Names(tournament.plan(), stage.byes)},
                      {"tables", std::move(tables)}});
  }
  return stages;
}

}  // namespace

Json TournamentJson(const std::string& id, const std::string& title,
                    const Tournament& tournament, const RunFile& file,
                    const std::vector<Standing>& standings) {
  const Plan& plan = tournament.plan();
  Json json = {{"id", id}, {"title", title}};
  json.update(ToJson(SummariseForAnybody(tournament, file, standings)));
  for (size_t row = 0; row < standings.size(); ++row) {
    json["standings"][row].update(
        {{"rated", standings[row].rated},
         {"close_to_previous", standings[row].close_to_previous}});
  }
  json.update({{"size", tournament.size()},
               {"finished", tournament.finished()},
               {"loading", standings.empty()},
               {"format", FormatName(plan.schedule())},
               {"seats", plan.schedule().seats()},
               {"paired", plan.schedule().paired()},
               {"agents", Names(plan, std::views::iota(0, plan.agents()))},
               {"preset", DescribeOptions(plan.setup.options)},
               {"rules", ToJson(plan.setup.options)},
               {"move_time_ms", plan.header.move_time_micros() / 1e3},
               {"strict", plan.header.strict()},
               {"fault_limit", plan.header.fault_limit()},
               {"beacon", plan.header.beacon()},
               {"head_to_head", HeadToHead(tournament, standings)},
               {"stages", StagesJson(tournament)}});
  return json;
}

}  // namespace unoref
