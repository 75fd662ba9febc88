// The tournaments that an agent has played in, and how it did.
import { link, splitVersion, tournamentPath } from "../app/address";
import { get } from "../app/api";
import type { Listed, Tournament, TournamentList } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { reason } from "../app/errors";
import { whole } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { section } from "../tournament/section";
import { Listing } from "./listing";
import { nothing } from "./parts";
import { tournamentRow } from "./tournaments";

interface Placement {
  /** The page, and the parameter of its address that this list may use. */
  path: string;
  parameter: string;
  title: string;
  /** Rows on a page. */
  size: number;
  /** Lists the ladder's tournaments in place of the others, and is hidden while there are none. */
  ladder?: boolean;
  none?: string;
  /** Goes above the list. */
  tools?: Child;
}

export function entries(name: string, placement: Placement, signal: AbortSignal): Page {
  const { parameter, title, size, ladder = false, none, tools } = placement;
  /** Those on show that are over, and so need no asking again. */
  let ended = new Map<string, Tournament>();
  const listing = new Listing<TournamentList>(
    placement.path,
    {
      route: "api/tournaments",
      query: { agent: name, ladder: String(ladder), page_size: size },
      parameter,
      async draw(body, { tournaments }, isFirst, turned) {
        const rows = await Promise.all(tournaments.map((each) => row(each, turned)));
        if (turned.aborted) return;
        ended = new Map([...ended].filter(([id]) => tournaments.some((each) => each.id === id)));
        patch(body, rows.length ? h("ol", "rows", rows) : nothing(isFirst, none));
        if (ladder) element.hidden = isFirst && !rows.length;
      },
    },
    signal,
  );
  const element = section("entries", title, null, tools, listing.element);
  element.hidden = ladder;

  async function row(listed: Listed, turned: AbortSignal): Promise<HTMLElement> {
    const path = tournamentPath(listed.id);
    try {
      const tournament = ended.get(listed.id) ?? (await get<Tournament>(`api/${path}`, turned));
      if (tournament.state !== "running") ended.set(listed.id, tournament);
      return h("li", {}, tournamentRow(listed), results(name, tournament, path));
    } catch (error) {
      return h("li", {}, tournamentRow(listed), h("p", "entry muted", reason(error)));
    }
  }

  return { element, show: (query) => listing.show(query) };
}

/** A tournament may hold several of the agent's versions, each under any name. */
function results(name: string, { standings, origin }: Tournament, path: string): Child {
  return standings.map(({ agent, spec, rated, rank, matches, wins }) => {
    const hosted = splitVersion(spec);
    if (hosted?.name !== name) return null;
    const place = rated ? `rank ${whole(rank)} of ${whole(standings.length)}` : "not rated";
    const won = `won ${whole(wins)} of ${whole(matches)}`;
    // The others play only the late entry, so their ranks say nothing.
    const record = origin === "late_entry" ? won : `${place}, ${won}`;
    return h(
      "p",
      "entry",
      h(
        "span",
        {},
        `Version ${hosted.number}`,
        agent !== name && [" as ", agentName(agent)],
        matches > 0 && `: ${record}`,
      ),
      h(
        "span",
        "row",
        h("a", { class: "link", href: link(path, { agent }) }, "Matches"),
        h("a", { class: "link", href: link(path, { agent, lost: "true" }) }, "Losses"),
      ),
    );
  });
}
