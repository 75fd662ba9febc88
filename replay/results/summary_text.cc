#include "replay/results/summary_text.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string Label(const api::Standing& row) {
  if (!absl::StrContains(row.spec(), '@')) return row.agent();
  if (row.spec().starts_with(row.agent() + "@")) return row.spec();
  return absl::StrCat(row.agent(), " (", row.spec(), ")");
}

std::string Micros(double micros) {
  return FormatDuration(std::chrono::microseconds(std::llround(micros)));
}

std::string RatingsTable(const Report& report) {
  Rows rows = {{"Rank", "Agent", "Elo", "95% interval", "Matches", "Wins",
                "Faults", "Think", "p99"}};
  const auto think = [](double ms) { return ms == 0 ? "-" : Micros(ms * 1e3); };
  for (int i = 0; i < report.rows_size(); ++i) {
    const api::Standing& row = report.summary().standings(i);
    const bool rated = report.rows(i).rated();
    rows.push_back(
        {absl::StrCat(report.rows(i).close_to_previous() ? "~" : "",
                      row.rank()),
         Label(row), rated ? Elo(row.rating()) : "-",
         rated ? EloInterval(row.rating_low(), row.rating_high()) : "-",
         WithCommas(row.matches()), WithCommas(row.wins()),
         WithCommas(row.illegal() + row.timeouts()),
         think(row.think_ms_median()), think(row.think_ms_p99())});
  }
  return FormatTable("rlrrrrrrr", rows);
}

std::string AdjustedTable(const Report& report) {
  Rows rows = {{"Agent", "Real Elo", "Without luck", "95% interval"}};
  for (int i = 0; i < report.rows_size(); ++i) {
    const api::Standing& row = report.summary().standings(i);
    if (!row.has_adjusted_rating() || !report.rows(i).rated()) continue;
    rows.push_back({row.agent(), Elo(row.rating()), Elo(row.adjusted_rating()),
                    EloInterval(row.adjusted_low(), row.adjusted_high())});
  }
  return rows.size() == 1 ? "" : absl::StrCat("\n", FormatTable("lrrr", rows));
}

std::string AdjustedLead(const api::Summary& summary) {
  if (!summary.has_adjusted_lead()) return "";
  return absl::StrFormat(
      "With the luck of the cards taken out, it is %+.1f +/- %.1f Elo.\n",
      summary.adjusted_lead(),
      (summary.adjusted_lead_high() - summary.adjusted_lead_low()) / 2);
}

std::string FaultsTable(const api::Summary& summary) {
  Rows rows = {{"Agent", "Illegal", "Timeouts", "Missed UNO", "Forfeits"}};
  for (const api::Standing& row : summary.standings()) {
    if (row.illegal() + row.timeouts() + row.missed_uno() + row.forfeits() == 0)
      continue;
    rows.push_back({row.agent(), WithCommas(row.illegal()),
                    WithCommas(row.timeouts()), WithCommas(row.missed_uno()),
                    WithCommas(row.forfeits()),
                    row.retired() ? "retired" : ""});
  }
  return rows.size() == 1 ? ""
                          : absl::StrCat("\n", FormatTable("lrrrrl", rows));
}

// Rounds up to two significant digits, since it is only a guess.
std::string Roughly(double count) {
  const double unit =
      std::pow(10, std::max(std::floor(std::log10(count + 1)) - 1, 0.0));
  return WithCommas(
      std::llround(std::max(std::ceil(count / unit), 1.0) * unit));
}

std::string CloseNeighbours(const Report& report) {
  const auto close =
      std::ranges::find_if(report.rows(), &report::v1::Row::close_to_previous);
  if (close == report.rows().end()) return "";
  const auto below =
      report.summary().standings().begin() + (close - report.rows().begin());
  const std::string pair = std::prev(below)->agent() + " and " + below->agent();
  const std::string legend = "\n~ cannot be told apart from the agent above.\n";
  if (close->matches_to_separate() > kMaxMatches) {
    return absl::StrCat(legend, "  No number of matches is likely to part\n  ",
                        pair, ".\n");
  }
  return absl::StrCat(legend, "  If their gap holds, about ",
                      Roughly(close->matches_to_separate()),
                      " more matches would part\n  ", pair, ".\n");
}

std::string UnmetPairs(const api::Summary& summary) {
  const int agents = summary.standings_size();
  if (summary.unmet_pairs() == 0 || agents == 2) return "";
  return absl::StrCat("\n", WithCommas(summary.unmet_pairs()), " of the ",
                      WithCommas(agents * (agents - 1) / 2),
                      " pairs of agents have not met yet, so some ratings "
                      "rest\non few opponents.\n");
}

std::string Verdict(const api::Summary& summary,
                    const report::v1::Comparison& test) {
  const std::string& first = test.first();
  const std::string& second = test.second();
  std::string sentence =
      absl::StrCat("It is still undecided whether ", first, " is better than ",
                   second, "; more matches would tell.");
  if (summary.verdict() == api::Summary::VERDICT_BETTER) {
    sentence = absl::StrCat(first, " is better than ", second, ".");
  } else if (summary.verdict() == api::Summary::VERDICT_NOT_BETTER) {
    sentence = absl::StrCat(first, " is not better than ", second, ".");
  }
  for (const std::string& name : {first, second}) {
    if (!std::ranges::find(summary.standings(), name, &api::Standing::agent)
             ->retired())
      continue;
    absl::StrAppend(&sentence, "\nBut ", name,
                    " was retired, and every match that it then forfeited "
                    "counts here as lost.");
  }

  return absl::StrFormat(
      "\n%s\nIts lead is %+.1f +/- %.1f Elo after %s, in a test of %g against "
      "%g Elo.\n",
      sentence, test.lead() + 0.0, test.margin(),
      Count(summary.pairs(), "pair"), test.elo0(), test.elo1());
}

std::string DescribeTie(const api::Tie& tie, bool in_final) {
  std::string how = "after " + Count(tie.tie_breaks(), "tie-break");
  if (tie.decided_by() == api::Tie::DECIDER_LOT) how = "by lot, " + how;
  if (tie.decided_by() == api::Tie::DECIDER_ENTRY_ORDER) {
    how = "by the order of entry";
  }
  return absl::StrFormat(
      "%s was drawn: %s beat %s %s.\n",
      in_final ? "The final" : absl::StrCat("A table of stage ", tie.stage()),
      absl::StrJoin(tie.winners(), " and "),
      absl::StrJoin(tie.losers(), " and "), how);
}

std::string Ties(const Report& report) {
  constexpr int kMaxShown = 5;
  const api::Bracket& bracket = report.summary().bracket();
  if (bracket.ties().empty()) return "";
  const int hidden = std::max(bracket.ties_size() - kMaxShown, 0);
  std::string text = "\n";
  for (int i = hidden; i < bracket.ties_size(); ++i) {
    const api::Tie& tie = bracket.ties(i);
    const report::v1::Stage& stage = report.stages(tie.stage() - 1);
    text += DescribeTie(tie, stage.tables_size() == 1 && stage.byes().empty());
  }
  if (hidden == 0) return text;
  return absl::StrCat(text, "--json also lists ", Count(hidden, "earlier tie"),
                      ".\n");
}

}  // namespace

std::string Elo(double rating) {
  // From the number in the JSON, which is all that the pages have to round.
  const double whole = std::round(Rounded(rating));
  return whole == 0 ? "0" : absl::StrFormat("%+.0f", whole);
}

std::string EloInterval(double low, double high) {
  return Elo(low) + " to " + Elo(high);
}

std::string DescribeSchedule(const Tournament& tournament) {
  const Plan& plan = tournament.plan();
  const stored::Schedule& schedule = plan.schedule();
  std::string format = FormatName(schedule);
  if (schedule.paired()) format += ", paired";
  if (schedule.common_deals()) format += ", common deals";
  if (schedule.format() == stored::Schedule::FORMAT_KNOCKOUT &&
      schedule.revision() > 0) {
    absl::StrAppend(&format, ", with up to ", kMaxTieBreaks,
                    " tie-breaks at a drawn table");
  }
  if (schedule.has_shard()) {
    absl::StrAppend(&format, ", shard ", schedule.shard().index(), "/",
                    schedule.shard().count());
  }
  return absl::StrFormat(
      "Schedule    %s%s between %s at %d seats\nFormat      %s\nRules       "
      "%s\n",
      tournament.test() ? "up to " : "", Count(tournament.size(), "match"),
      Count(plan.agents(), "agent"), schedule.seats(), format,
      DescribeOptions(plan.setup.options));
}

std::string SummaryText(const Report& report) {
  const api::Summary& summary = report.summary();
  std::string text = absl::StrCat(
      "\n", RatingsTable(report), AdjustedTable(report), FaultsTable(summary),
      Ties(report), UnmetPairs(summary),
      report.has_comparison() ? Verdict(summary, report.comparison())
                              : CloseNeighbours(report),
      AdjustedLead(summary), "\n", Count(summary.matches(), "match"), ", ",
      Count(summary.rounds(), "round"), " and ",
      Count(summary.decisions(), "decision"), " in ",
      Micros(summary.seconds() * 1e6), "\n");
  if (!summary.complete()) return text;
  return absl::StrCat(text, "Digest  ", summary.digest(), "\nSeal    ",
                      summary.seal(), "\n");
}

}  // namespace unoref
