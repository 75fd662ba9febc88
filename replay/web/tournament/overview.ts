import type { Tournament } from "../app/contract";
import { type Child, h } from "../app/dom";
import { count, duration, whole } from "../app/format";
import { mayGoOn, progressBar, provenance, queueNote, stateOf, stateTag } from "./progress";

const formats: Record<string, string> = {
  "round-robin": "Round robin",
  gauntlet: "Gauntlet",
  swiss: "Swiss",
  knockout: "Knockout",
};

const verdicts: Record<string, string> = {
  better: "The new bot is better",
  not_better: "The new bot is not better",
  undecided: "Undecided",
};

export function figure(label: Child, value: Child): HTMLElement {
  return h("div", {}, h("dt", {}, label), h("dd", {}, value));
}

/** The top of the page: what this is, and how far it has got. */
export function overview(tournament: Tournament): Child {
  const { complete, loading, finished, size, verdict } = tournament;
  const description = [
    formats[tournament.format] ?? tournament.format,
    count(tournament.agents.length, "agent"),
    count(tournament.seats, "seat"),
    `rules: ${tournament.preset}`,
  ];
  const state = stateOf(tournament);
  return [
    h(
      "div",
      {},
      h(
        "div",
        "row",
        h("h1", {}, h("bdi", {}, tournament.title)),
        stateTag(state),
        verdict && h("span", "tag", verdicts[verdict] ?? verdict),
      ),
      h("p", "muted", description.join(" · ")),
      provenance(tournament),
      queueNote(tournament),
    ),
    h(
      "dl",
      "figures",
      figure("Matches", complete ? whole(finished) : `${whole(finished)} of ${whole(size)}`),
      !loading && [
        figure("Rounds", whole(tournament.rounds)),
        figure("Decisions", whole(tournament.decisions)),
        figure("Played in", duration(tournament.seconds * 1e3)),
      ],
    ),
    mayGoOn(state) && progressBar(finished, size),
    state === "unfinished" &&
      h("p", "panel warning stopped", "This site was written before the tournament was over."),
    state === "stopped" &&
      h(
        "p",
        "panel warning stopped",
        "No referee is playing this run. To go on, give its folder to ",
        h("code", {}, "unoref resume"),
        ".",
      ),
  ];
}
