import type { Contest } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { exactTime } from "../app/format";
import { hash } from "../tournament/facts";
import { figure } from "../tournament/overview";
import { section } from "../tournament/section";

export function rules(contest: Contest): Child {
  const { opens, deadline, baselines, hidden, commitment } = contest;
  const options = contest.rules.map(({ key, value }) => figure(key, h("bdi", {}, value)));
  const terms = [
    opens && figure("Opens", exactTime(opens)),
    figure("Deadline", exactTime(deadline)),
    figure("Entry", "The accepted version that was uploaded last, unless the team picks another."),
    baselines.length > 0 &&
      figure(
        "Baselines",
        baselines.map((spec, index) => [index > 0 && ", ", agentName(spec)]),
      ),
    figure(
      "Results",
      hidden ? "Hidden until the organiser publishes them." : "Anybody may watch the final.",
    ),
    hash("Commitment", "to the secret behind the final's deals", commitment),
  ];
  return [
    section("terms", "Rules of the contest", null, h("dl", "hashes", terms)),
    section("rules", "How the final is played", null, h("dl", "options", options)),
  ];
}
