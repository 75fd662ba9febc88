// How far a tournament has got, and where it came from.
import type { Hosting, State, Tournament } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import type { Pace } from "../app/follow";
import { dateAndTime } from "../app/format";

const states = {
  loading: ["Reading the log", "live"],
  running: ["In progress", "live"],
  complete: ["Complete", "good"],
  cancelled: ["Cancelled", "bad"],
};

export function stateOf({ loading, complete, state }: Tournament): State | "loading" {
  if (loading) return "loading";
  return complete ? "complete" : state === "cancelled" ? state : "running";
}

export function pace(tournament: Tournament): Pace {
  const state = stateOf(tournament);
  return state === "loading" ? "at once" : state === "running" ? "soon" : "never";
}

export function stateTag(state: State | "loading"): HTMLElement {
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
