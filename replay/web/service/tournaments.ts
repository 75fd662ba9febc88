import { link, tournamentPath } from "../app/address";
import { get } from "../app/api";
import type { Listed, TournamentList } from "../app/contract";
import { type Child, h } from "../app/dom";
import { count, whole } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { progressBar, provenance, queueNote, stateOf, stateTag } from "../tournament/progress";
import { Listing } from "./listing";
import { heading, nothing, submitLink } from "./parts";

export function openTournaments(_: string[], signal: AbortSignal): Page {
  const listing = new Listing<TournamentList>(
    "tournaments",
    {
      route: "api/tournaments",
      query: { page_size: 20 },
      parameter: "page",
      async draw(body, { tournaments }, isFirst, turned) {
        const rows = tournaments.map((each) => h("li", {}, tournamentRow(each)));
        patch(body, rows.length ? h("ol", "rows", rows) : nothing(isFirst, await advice(turned)));
      },
    },
    signal,
  );
  setTitle("Tournaments");
  const about = "The newest first. Those of the ladder are on their agents' pages.";
  return {
    element: h("div", "page", heading("Tournaments", about), h("div", "panel", listing.element)),
    show: (query) => listing.show(query),
  };
}

export function tournamentRow(tournament: Listed): Child {
  const { id, title, state, finished, size } = tournament;
  const total = count(size, "match", "matches");
  return [
    h(
      "div",
      {},
      h(
        "a",
        { class: "link", href: link(tournamentPath(id)) },
        h("span", "muted", `#${id}`),
        " ",
        h("bdi", {}, title),
      ),
      provenance(tournament),
      queueNote(tournament),
    ),
    h(
      "div",
      "row extent",
      stateTag(stateOf(tournament)),
      h(
        "span",
        "muted",
        state === "complete"
          ? count(finished, "match", "matches")
          : `${whole(finished)} of ${total}`,
      ),
      state === "running" && progressBar(finished, size),
    ),
  ];
}

async function advice(signal: AbortSignal): Promise<Child> {
  const ladder = await get<TournamentList>("api/tournaments?ladder=true&page_size=1", signal);
  return [
    ladder.tournaments.length
      ? [
          h("h2", {}, "Only the ladder has played so far"),
          h("a", { class: "link", href: link("ladder") }, "See its standings"),
        ]
      : h("h2", {}, "No tournaments yet"),
    h("p", {}, submitLink("Submit an agent"), ", and then start a tournament from a terminal:"),
    h("code", "printed", "unoref run --agent NAME --agent builtin:careful"),
    h(
      "p",
      {},
      "That needs ",
      h("code", {}, "UNOREF_SERVER"),
      " and ",
      h("code", {}, "UNOREF_TOKEN"),
      " set to what the administrator gave you.",
    ),
  ];
}
