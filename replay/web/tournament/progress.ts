// How far a tournament has got, and where it came from.
import type { Hosting, Queued, Tournament } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import type { Pace } from "../app/follow";
import { dateAndTime, whole } from "../app/format";

const states = {
  loading: ["Reading the log", "live"],
  waiting: ["Waiting", ""],
  running: ["In progress", "live"],
  stopped: ["Stopped", "bad"],
  unfinished: ["Unfinished", "live"],
  complete: ["Complete", "good"],
  cancelled: ["Cancelled", "bad"],
};

type Status = keyof typeof states;

export function stateOf(tournament: Partial<Tournament>): Status {
  const { loading, stopped, state, complete = state === "complete", queue_place } = tournament;
  if (loading) return "loading";
  if (tournament.copy && !complete) return "unfinished";
  if (stopped) return "stopped";
  if (complete) return "complete";
  return state === "cancelled" ? state : queue_place ? "waiting" : "running";
}

/** A stopped run may be resumed, but a static site stays as it was written. */
export function mayGoOn(state: Status): boolean {
  return state !== "complete" && state !== "cancelled" && state !== "unfinished";
}

export function pace(tournament: Tournament): Pace {
  const state = stateOf(tournament);
  return state === "loading" ? "at once" : mayGoOn(state) ? "soon" : "never";
}

export function stateTag(state: Status): HTMLElement {
  const [label, tone] = states[state];
  return h("span", `tag status ${tone}`, label);
}

export function progressBar(finished: number, size: number): HTMLElement {
  return h("progress", { max: size, value: finished, "aria-label": "Matches finished" });
}

/** Why a tournament or a submission waits. Nothing if it does not. */
export function queueNote({ queue_place, waiting = "" }: Partial<Queued>): Child {
  if (!queue_place) return null;
  return h("p", "muted queue", waiting || `Number ${whole(queue_place)} in the queue`);
}

/** Nothing for a local run. */
export function provenance({ origin, owner, created, contest, hidden }: Partial<Hosting>): Child {
  if (!origin || !created) return null;
  const user = owner ? agentName(owner) : "a deleted user";
  const source = {
    user: [contest ? "Practice, started by " : "Started by ", user],
    import: ["Imported by ", user],
    ladder: "Played for the ladder",
    final: "The contest's final",
    late_entry: "Played for a late entry",
  }[origin];
  const secrecy = hidden && " · Only the staff see it";
  return h("p", "muted provenance", source, ` · ${dateAndTime(created)}`, secrecy);
}
