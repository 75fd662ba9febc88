#include "replay/summary_text.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "referee/text/display.h"
#include "referee/tournament/names.h"
#include "replay/results.h"

namespace unoref {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string Label(const stored::Agent& agent) {
  if (agent.version() == 0) return agent.name();
  if (agent.name() == HostedName(agent)) return agent.spec();
  return absl::StrCat(agent.name(), " (", agent.spec(), ")");
}

std::string RatingsTable(const Tournament& tournament,
                         const std::vector<Standing>& standings) {
  Rows rows = {{"Rank", "Agent", "Elo", "95% interval", "Matches", "Wins",
                "Faults", "Think", "p99"}};
  for (const Standing& row : standings) {
    const Tally& tally = tournament.tally(row.agent);
    const auto think = [&](double fraction) {
      const auto time = tally.Think(fraction);
      return time.count() == 0 ? "-" : FormatDuration(time);
    };
    rows.push_back(
        {absl::StrCat(row.close_to_previous ? "~" : "", row.rank),
         Label(tournament.plan().header.agents(row.agent)),
         row.rated ? Elo(row.rating) : "-",
         row.rated ? absl::StrCat(Elo(row.rating - row.margin), " to ",
                                  Elo(row.rating + row.margin))
                   : "-",
         WithCommas(tally.matches), WithCommas(tally.wins),
         WithCommas(tally.illegal + tally.timeouts), think(0.5), think(0.99)});
  }
  return FormatTable("rlrrrrrrr", rows);
}

std::string FaultsTable(const Tournament& tournament,
                        const std::vector<Standing>& standings) {
  Rows rows = {{"Agent", "Illegal", "Timeouts", "Missed UNO", "Forfeits"}};
  for (const Standing& row : standings) {
    const Tally& tally = tournament.tally(row.agent);
    if (tally.illegal + tally.timeouts + tally.missed_uno + tally.forfeits ==
        0) {
      continue;
    }
    rows.push_back({tournament.plan().name(row.agent),
                    WithCommas(tally.illegal), WithCommas(tally.timeouts),
                    WithCommas(tally.missed_uno), WithCommas(tally.forfeits),
                    tally.retired ? "retired" : ""});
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

std::string CloseNeighbours(const Tournament& tournament,
                            const std::vector<Standing>& standings) {
  const auto close =
      std::ranges::find_if(standings, &Standing::close_to_previous);
  if (close == standings.end()) return "";
  const std::string pair =
      absl::StrCat(tournament.plan().name(std::prev(close)->agent), " and ",
                   tournament.plan().name(close->agent));
  const std::string legend = "\n~ cannot be told apart from the agent above.\n";
  if (close->matches_to_separate > kMaxMatches) {
    return absl::StrCat(legend, "  No number of matches is likely to part\n  ",
                        pair, ".\n");
  }
  return absl::StrCat(legend, "  If their gap holds, about ",
                      Roughly(close->matches_to_separate),
                      " more matches would part\n  ", pair, ".\n");
}

std::string Verdict(const Tournament& tournament, const SequentialTest& test) {
  const std::string& first = tournament.plan().name(0);
  const std::string& second = tournament.plan().name(1);
  std::string sentence =
      absl::StrCat("It is still undecided whether ", first, " is better than ",
                   second, "; more matches would tell.");
  if (test.verdict() == SequentialTest::Verdict::kBetter) {
    sentence = absl::StrCat(first, " is better than ", second, ".");
  } else if (test.verdict() == SequentialTest::Verdict::kNotBetter) {
    sentence = absl::StrCat(first, " is not better than ", second, ".");
  }
  for (const int agent : {0, 1}) {
    if (!tournament.tally(agent).retired) continue;
    absl::StrAppend(&sentence, "\nBut ", tournament.plan().name(agent),
                    " was retired, and every match that it then forfeited "
                    "counts here as lost.");
  }
  const EloEstimate estimate = EstimateElo(test.counts());
  return absl::StrFormat(
      "\n%s\nIts lead is %+.1f +/- %.1f Elo after %s, in a test of %g against "
      "%g Elo.\n",
      sentence, estimate.elo + 0.0, estimate.margin,
      Count(test.pairs(), "pair"), test.elo0(), test.elo1());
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

std::string Ties(const Tournament& tournament) {
  constexpr int kMaxShown = 5;
  const api::Bracket bracket = BracketOf(tournament);
  if (bracket.ties().empty()) return "";
  const int hidden = std::max(bracket.ties_size() - kMaxShown, 0);
  std::string text = "\n";
  for (int i = hidden; i < bracket.ties_size(); ++i) {
    const api::Tie& tie = bracket.ties(i);
    text += DescribeTie(
        tie, tournament.format().stages()[tie.stage() - 1].is_final());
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

std::string DescribeSchedule(const Tournament& tournament) {
  const Plan& plan = tournament.plan();
  const stored::Schedule& schedule = plan.schedule();
  std::string format = FormatName(schedule);
  if (schedule.paired()) format += ", paired";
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

std::string SummaryText(const Tournament& tournament, const RunFile& file,
                        const std::vector<Standing>& standings) {
  std::string text = absl::StrCat("\n", RatingsTable(tournament, standings));
  text += FaultsTable(tournament, standings);
  text += Ties(tournament);
  const auto& test = tournament.test();
  text += test ? Verdict(tournament, *test)
               : CloseNeighbours(tournament, standings);
  absl::StrAppend(&text, "\n", Count(tournament.matches(), "match"), ", ",
                  Count(tournament.rounds(), "round"), " and ",
                  Count(tournament.decisions(), "decision"), " in ");
  absl::StrAppend(&text, FormatDuration(file.played()), "\n");
  if (file.matches_hash()) {
    absl::StrAppend(&text, "Digest  ", ToHex(tournament.digest()), "\nSeal    ",
                    ToHex(file.seal()), "\n");
  }
  return text;
}

}  // namespace unoref
