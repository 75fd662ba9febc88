#include "replay/review/review_output.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/text/display.h"
#include "replay/review/figures.h"

namespace unoref {

namespace {

constexpr double kErrorsIn95 = 1.96;

std::string LinkTo(const Mistake& mistake) {
  return absl::StrCat("#/tournaments/local/matches/", mistake.match,
                      "?moment=", mistake.moment, "&seat=", mistake.seat,
                      "&review=true");
}

std::string AskCommand(const Mistake& mistake, const std::string& folder) {
  return absl::StrCat("unoref replay ", ShellWord(folder), " --match ",
                      mistake.match, " --seat ", mistake.seat, " --event ",
                      mistake.event, " --ask");
}

absl::Span<const Mistake> Worst(const Review& review, int worst) {
  return absl::MakeConstSpan(review.mistakes).subspan(0, worst);
}

absl::Span<const Mistake> WorstDoubts(const Review& review, int worst) {
  return absl::MakeConstSpan(review.doubts)
      .subspan(0, worst - Worst(review, worst).size());
}

Json MistakesJson(absl::Span<const Mistake> listed, const std::string& folder) {
  Json mistakes = Json::array();
  for (const Mistake& mistake : listed) {
    const Judgement& judgement = mistake.judgement;
    mistakes.push_back({{"match", mistake.match},
                        {"round", mistake.round},
                        {"event", mistake.event},
                        {"moment", mistake.moment},
                        {"seat", mistake.seat},
                        {"kind", std::string(NameOf(judgement.kind()).key)},
                        {"played", ToText(judgement.played)},
                        {"better", ToText(judgement.better)},
                        {"cost", ToFourPlaces(judgement.cost.mean)},
                        {"error", ToFourPlaces(judgement.cost.error)},
                        {"link", LinkTo(mistake)},
                        {"ask", AskCommand(mistake, folder)}});
  }
  return mistakes;
}

std::string KindsTable(const Review& review) {
  std::vector<std::vector<std::string>> rows = {
      {"Where it goes", "Per 100", "Mistakes"}};
  for (const auto& [kind, loss, mistakes] : review.kinds) {
    if (100 * loss < 0.005 && mistakes == 0) continue;
    rows.push_back({std::string(NameOf(kind).text),
                    absl::StrFormat("%.2f", 100 * loss), WithCommas(mistakes)});
  }
  return rows.size() == 1 ? "" : "\n" + FormatTable("lrr", rows);
}

std::string MistakeText(const Mistake& mistake, const std::string& folder) {
  const Judgement& judgement = mistake.judgement;
  return absl::StrFormat(
      "\n%s, in match %d, round %d\n  Played  %s\n  Better  %s, by %.0f +/- "
      "%.0f points of chance\n"
      "  See     http://127.0.0.1:8108/%s\n  Ask     %s SPEC\n",
      NameOf(judgement.kind()).text, mistake.match, mistake.round,
      ToText(judgement.played), ToText(judgement.better),
      100 * judgement.cost.mean, 100 * kErrorsIn95 * judgement.cost.error,
      LinkTo(mistake), Printable(AskCommand(mistake, folder)));
}

}  // namespace

std::string ReviewText(const Review& review, const Plan& plan,
                       const std::string& folder, int worst) {
  const std::string& name = plan.name(review.agent);
  if (review.decisions == 0)
    return absl::StrCat(name, " had no choice to make in ",
                        Count(review.matches, "match"), ".\n");
  std::string text = absl::StrFormat(
      "%s gives up %.2f +/- %.2f rounds in every 100 decisions.\nThat is over "
      "%s with a choice, in %s, judged by expert.\n%s\n",
      name, 100 * review.loss.mean, 100 * kErrorsIn95 * review.loss.error,
      Count(review.decisions, "decision"), Count(review.matches, "match"),
      KindsTable(review));
  const int64_t count = std::ssize(review.mistakes);
  absl::StrAppend(
      &text, count == 0 ? "No one decision" : Count(count, "decision"),
      count > 1 ? " are mistakes" : " is a mistake", " beyond the noise.\n");
  for (const Mistake& mistake : Worst(review, worst))
    text += MistakeText(mistake, folder);
  const absl::Span<const Mistake> doubts = WorstDoubts(review, worst);
  if (!doubts.empty()) text += "\nThese are only doubts, and may be noise:\n";
  for (const Mistake& doubt : doubts) text += MistakeText(doubt, folder);
  if (Worst(review, worst).empty() && doubts.empty()) return text;
  return absl::StrCat(text, "\nThe links open while this runs: unoref view ",
                      Printable(ShellWord(folder)), "\n");
}

Json ReviewJson(const Review& review, const Plan& plan,
                const std::string& folder, int worst) {
  Json kinds = Json::array();
  for (const auto& [kind, loss, mistakes] : review.kinds) {
    kinds.push_back({{"kind", std::string(NameOf(kind).key)},
                     {"text", std::string(NameOf(kind).text)},
                     {"loss_per_100", ToFourPlaces(100 * loss)},
                     {"mistake_count", mistakes}});
  }
  const double margin = kErrorsIn95 * review.loss.error;
  return {
      {"agent", plan.name(review.agent)},
      {"matches", review.matches},
      {"decisions", review.decisions},
      {"loss_per_100", ToFourPlaces(100 * review.loss.mean)},
      {"loss_per_100_low", ToFourPlaces(100 * (review.loss.mean - margin))},
      {"loss_per_100_high", ToFourPlaces(100 * (review.loss.mean + margin))},
      {"kinds", kinds},
      {"mistake_count", review.mistakes.size()},
      {"mistakes", MistakesJson(Worst(review, worst), folder)},
      {"doubts", MistakesJson(WorstDoubts(review, worst), folder)}};
}

}  // namespace unoref
