// The top of a contest's page: what it is, where it stands, and how long is left.
import type { Contest, ContestView, Entry } from "../app/contract";
import { type Child, h } from "../app/dom";
import { exactTime, timeLeft } from "../app/format";
import { figure } from "../tournament/overview";
import type { ServerClock } from "./clock";
import { contestTag, titleOf } from "./states";

const news = {
  announced: "Entries are not taken yet.",
  open: "A team may hand in new versions until its deadline.",
  closed: "The deadline has passed, and the final has yet to begin.",
  playing: "The entries are frozen, and the final is being played.",
  played: "The final is over. The organiser has yet to publish its results.",
  published: "The final is over.",
};

/** What the organiser does next. */
const commands: Partial<Record<Contest["state"], [string, string]>> = {
  closed: ["To play it: ", "final"],
  played: ["To publish them: ", "publish"],
};

export function overview(contest: Contest, role: ContestView["role"], figures: Child): Child {
  const [purpose, verb] = role === "organiser" ? (commands[contest.state] ?? []) : [];
  return [
    h(
      "div",
      {},
      h("div", "row", h("h1", {}, h("bdi", {}, titleOf(contest))), contestTag(contest)),
      h(
        "p",
        "muted",
        news[contest.state],
        verb && [" ", purpose, h("code", {}, `unoref contest ${verb} ${contest.name}`)],
      ),
    ),
    h("dl", "figures", figures),
  ];
}

export function isExtended(entry: Entry, contest: Contest): boolean {
  return Date.parse(entry.deadline) > Date.parse(contest.deadline);
}

/** With a team's entry, it counts down to that team's deadline. */
export function countdown(contest: Contest, entry: Entry | undefined, clock: ServerClock): Child {
  const { deadline } = entry ?? contest;
  const waits = contest.state === "announced";
  const left = clock.until(waits ? contest.opens : deadline);
  const label = entry && isExtended(entry, contest) ? "Extended deadline" : "Deadline";
  return [
    left > 0 &&
      figure(
        waits ? "Opens in" : "Time left",
        h("span", { role: "timer", class: !waits && left < 36e5 && "refusal" }, timeLeft(left)),
      ),
    figure(label, exactTime(deadline)),
  ];
}
