#include "referee/check/check.h"

#include <set>

#include "referee/check/conformance.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/status.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/descriptor.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "replay/transcript/question.h"

namespace unoref {
namespace {

std::string RulesOf(const Finding& finding) {
  return DescribeOptions(finding.match.round().board().options);
}

Json FindingJson(const Finding& finding) {
  Json json = {{"preset", RulesOf(finding)}};
  json.update(QuestionJson(finding.match, finding.seat));
  json["answer"] = ToText(finding.reply.action);
  if (finding.earlier) json["earlier_answer"] = ToText(*finding.earlier);
  json["reason"] = finding.reason;
  if (!finding.reply.note.empty()) json["note"] = finding.reply.note;
  return json;
}

std::string FindingText(const Finding& finding, const std::string& output) {
  const Reply& reply = finding.reply;
  auto rows = QuestionRows(finding.match, finding.seat);
  if (finding.earlier) rows.push_back({"Earlier", ToText(*finding.earlier)});
  const bool answered = reply.action.kind != Action::Kind::kUnreadable &&
                        reply.action.kind < Action::Kind::kTimeout;
  rows.push_back({"Answered", answered ? ToText(reply.action) : "nothing"});
  rows.push_back({"Why", finding.reason});
  if (answered && !reply.note.empty()) {
    rows.push_back({"Note", Printable(reply.note)});
  }
  const std::string lines = answered ? "" : OutputAbout(output, reply.note);
  return absl::StrCat("\n", finding.fails() ? "Fault" : "Warning", " under ",
                      RulesOf(finding), " rules\n", FormatLabelled(rows),
                      lines.empty() ? "" : lines.substr(1) + "\n");
}

// Gathers the presets' results, and tells each kind of finding once.
class Findings {
 public:
  // `output` is the file of a started agent's output, or empty.
  void Add(const ConformanceResult& result, const std::string& output) {
    decisions_ += result.decisions;
    peak_mebibytes_ = std::max(peak_mebibytes_, result.peak_mebibytes);
    slowest_micros_ = std::max(slowest_micros_, result.slowest_micros);
    for (const Finding& finding : result.findings) {
      if (!reasons_.insert(finding.reason).second) continue;
      text_ += FindingText(finding, output);
      (finding.fails() ? problems_ : warnings_).push_back(FindingJson(finding));
    }
    const std::string lines = FirstException(output);
    const std::string reason = "it threw an exception that cost no decision";
    if (ok() && !lines.empty() && reasons_.insert(reason).second) {
      absl::StrAppend(&text_, "\nWarning: ", reason, lines, "\n");
      warnings_.push_back({{"reason", reason}});
    }
  }

  bool ok() const { return problems_.empty(); }

  CheckReport Finish(const std::string& name) const {
    std::string verdict =
        absl::StrCat("\n", name, ok() ? " passes" : " fails",
                     " the check, after ", Count(decisions_, "decision"), ".");
    if (slowest_micros_ > 0) {
      absl::StrAppend(
          &verdict, " Its slowest took ",
          FormatDuration(std::chrono::microseconds(slowest_micros_)), ".");
    }
    return {ok(),
            text_ + verdict + "\n",
            {{"ok", ok()},
             {"agent", name},
             {"decisions", decisions_},
             {"think_ms_max", slowest_micros_ / 1e3},
             {"problems", problems_},
             {"warnings", warnings_}},
            peak_mebibytes_};
  }

 private:
  int64_t decisions_ = 0;
  uint32_t slowest_micros_ = 0;
  int peak_mebibytes_ = 0;
  std::set<std::string> reasons_;
  std::string text_;
  Json problems_ = Json::array();
  Json warnings_ = Json::array();
};

}  // namespace

absl::StatusOr<CheckReport> CheckAgent(
    const Spec& spec, const Timing& timing, const std::optional<Options>& only,
    absl::FunctionRef<void(absl::string_view preset, bool ok)> on_preset,
    CoreClaim* claim) {
  Findings report;
  std::vector<Options> rules;
  if (only) rules.push_back(*only);
  for (const absl::string_view preset : kPresets) {
    if (!only) rules.push_back(*Preset(preset));
  }
  for (const Options& options : rules) {
    ASSIGN_OR_RETURN(const Descriptor file, MakeMemoryFile());
    const std::string output =
        timing.move_time == Duration::zero() ? "" : file.path();
    ASSIGN_OR_RETURN(const ConformanceResult result,
                     Examine({spec, output}, options, timing, claim));
    on_preset(DescribeOptions(options),
              std::ranges::none_of(result.findings, &Finding::fails));
    report.Add(result, output);
    if (result.gave_up) break;
  }
  return report.Finish(spec.stem);
}

}  // namespace unoref
