import { contestPath, link } from "../app/address";
import type { Contest, ContestList } from "../app/contract";
import { h } from "../app/dom";
import { exactTime } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { Listing } from "../service/listing";
import { heading, nothing } from "../service/parts";
import { contestTag, titleOf } from "./states";

export function openContests(_: string[], signal: AbortSignal): Page {
  const listing = new Listing<ContestList>(
    "contests",
    {
      route: "api/contests",
      query: {},
      parameter: "page",
      draw(body, { contests }) {
        const advice = [
          h("h2", {}, "No contests yet"),
          h("p", {}, "The administrator makes one from a terminal:"),
          h("code", "printed", "unoref contest create FILE"),
        ];
        patch(body, contests.length ? h("ol", "rows", contests.map(row)) : nothing(true, advice));
      },
    },
    signal,
  );
  setTitle("Contests");
  const head = heading("Contests", "The newest first.");
  return {
    element: h("div", "page", head, h("div", "panel", listing.element)),
    show: (query) => listing.show(query),
  };
}

function row(contest: Contest): HTMLElement {
  const href = link(contestPath(contest.name));
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("a", { class: "link", href }, h("bdi", {}, titleOf(contest))),
      h("p", "muted provenance", `Deadline: ${exactTime(contest.deadline)}`),
    ),
    contestTag(contest),
  );
}
