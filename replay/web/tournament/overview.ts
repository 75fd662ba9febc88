import type { Tournament } from "../app/contract";
import { type Child, h } from "../app/dom";
import { count, duration, whole } from "../app/format";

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

/** The top of the page: what this is, and how far it has got. */
export function overview(tournament: Tournament): Child {
  const { complete, loading, finished, size, verdict } = tournament;
  const description = [
    formats[tournament.format] ?? tournament.format,
    count(tournament.agents.length, "agent"),
    count(tournament.seats, "seat"),
    `rules: ${tournament.preset}`,
  ];
  const figure = (label: string, value: string): HTMLElement =>
    h("div", {}, h("dt", {}, label), h("dd", {}, value));
  const status = loading ? "Reading the log" : complete ? "Complete" : "In progress";
  return [
    h(
      "div",
      {},
      h(
        "div",
        "row",
        h("h1", {}, h("bdi", {}, tournament.title)),
        h("span", `tag status ${complete && !loading ? "good" : "live"}`, status),
        verdict && h("span", "tag", verdicts[verdict] ?? verdict),
      ),
      h("p", "muted", description.join(" · ")),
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
    (loading || !complete) && h("progress", { max: size, value: finished, "aria-label": status }),
  ];
}
