// How far a tournament has got, and where it came from.
import type { Hosting, Tournament } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import type { Pace } from "../app/follow";
import { dateAndTime } from "../app/format";

const states = {
  loading: ["Reading the log", "live"],
  running: ["In progress", "live"],
  stopped: ["Stopped", "bad"],
  complete: ["Complete", "good"],
  cancelled: ["Cancelled", "bad"],
};

type Status = keyof typeof states;

export function stateOf({ loading, stopped, complete, state }: Tournament): Status {
  if (loading) return "loading";
  if (stopped) return "stopped";
  return complete ? "complete" : state === "cancelled" ? state : "running";
}

/** A stopped run may be resumed. */
export function isUnfinished(state: Status): boolean {
  return state !== "complete" && state !== "cancelled";
}

export function pace(tournament: Tournament): Pace {
  const state = stateOf(tournament);
  return state === "loading" ? "at once" : isUnfinished(state) ? "soon" : "never";
}

export function stateTag(state: Status): HTMLElement {
  const [label, tone] = states[state];
  return h("span", `tag status ${tone}`, label);
}

export function progressBar(finished: number, size: number): HTMLElement {
  return h("progress", { max: size, value: finished, "aria-label": "Matches finished" });
}

/** Nothing for a local run. */
export function provenance({ origin, owner, created }: Partial<Hosting>): Child {
  if (!created) return null;
  const source =
    origin === "ladder"
      ? "Played for the ladder"
      : [origin === "import" ? "Imported by " : "Started by ", agentName(owner)];
  return h("p", "muted provenance", source, ` · ${dateAndTime(created)}`);
}
