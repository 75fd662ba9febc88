#include "replay/site/tournament_json.h"

#include "referee/game/rules/options.h"

namespace unoref {

namespace {

Json StagesJson(const Report& report) {
  Json stages = Json::array();
  for (const report::v1::Stage& stage : report.stages()) {
    stages.push_back(ToJson(stage));
    for (Json& table : stages.back()["tables"]) {
      table.update(Json(table["series"]));
      table.erase("series");
      if (table["tie_breaks"].empty()) table.erase("tie_breaks");
    }
  }
  return stages;
}

}  // namespace

Json TournamentJson(const Plan& plan, const Report& report) {
  Json json = ToJson(report.summary());
  Json head_to_head = {{"agents", Json::array()},
                       {"met", Json::array()},
                       {"ahead", Json::array()}};
  for (int i = 0; i < report.rows_size(); ++i) {
    const report::v1::Row& row = report.rows(i);
    json["standings"][i].update(
        {{"rated", row.rated()},
         {"close_to_previous", row.close_to_previous()}});
    if (row.met().empty()) continue;
    head_to_head["agents"].push_back(report.summary().standings(i).agent());
    head_to_head["met"].push_back(row.met());
    head_to_head["ahead"].push_back(row.ahead());
  }
  Json agents = Json::array();
  for (const stored::Agent& agent : plan.header.agents())
    agents.push_back(agent.name());
  json.update({{"size", report.size()},
               {"finished", report.finished()},
               {"loading", report.rows().empty()},
               {"format", FormatName(plan.schedule())},
               {"seats", plan.schedule().seats()},
               {"paired", plan.schedule().paired()},
               {"agents", std::move(agents)},
               {"preset", DescribeOptions(plan.setup.options)},
               {"rules", ToJson(plan.setup.options)},
               {"move_time_ms", plan.header.move_time_micros() / 1e3},
               {"match_time_ms", plan.header.match_time_micros() / 1e3},
               {"strict", plan.header.strict()},
               {"fault_limit", plan.header.fault_limit()},
               {"beacon", plan.header.beacon()},
               {"head_to_head", std::move(head_to_head)},
               {"stages", StagesJson(report)}});
  if (!plan.header.title().empty()) json["title"] = plan.header.title();
  return json;
}

}  // namespace unoref
