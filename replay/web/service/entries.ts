// The tournaments that an agent has played in, and how it did.
import { agentPath, link, splitVersion, tournamentPath } from "../app/address";
import { get, reason } from "../app/api";
import type { Listed, Tournament, TournamentList } from "../app/contract";
import { agentName, type Child, fill, h } from "../app/dom";
import { follow } from "../app/follow";
import { whole } from "../app/format";
import { patch } from "../app/patch";
import { pace } from "../tournament/progress";
import { Listing } from "./listing";
import { nothing } from "./parts";
import { tournamentRow } from "./tournaments";

/** Each row follows its tournament, but none is added: the ladder would keep moving them. */
export function entries(
  name: string,
  ladder: boolean,
  signal: AbortSignal,
): Listing<TournamentList> {
  return new Listing<TournamentList>(
    agentPath(name),
    {
      route: "api/tournaments",
      query: { agent: name, ladder: String(ladder), page_size: ladder ? 5 : 10 },
      parameter: ladder ? "ladder" : "page",
      async draw(body, { tournaments }, isFirst, turned) {
        const rows = h("ol", "rows");
        fill(body, tournaments.length ? rows : nothing(isFirst, "It has played in none yet."));
        await Promise.all(tournaments.map((each) => addRow(rows, name, each, turned)));
      },
    },
    signal,
  );
}

async function addRow(
  rows: HTMLElement,
  name: string,
  listed: Listed,
  signal: AbortSignal,
): Promise<void> {
  const path = tournamentPath(listed.id);
  const element = h("li", {}, tournamentRow(listed), h("p", "entry muted", "Loading…"));
  rows.append(element);
  const draw = (tournament: Tournament): void =>
    patch(element, tournamentRow({ ...listed, ...tournament }), results(name, tournament, path));
  try {
    const first = await get<Tournament>(`api/${path}`, signal);
    draw(first);
    void follow(`api/${path}`, first, signal, draw, pace);
  } catch (error) {
    patch(element, tournamentRow(listed), h("p", "entry muted", reason(error)));
  }
}

/** A tournament may hold several of the agent's versions, each under any name. */
function results(name: string, { standings }: Tournament, path: string): Child {
  return standings.map(({ agent, spec, rated, rank, matches, wins }) => {
    const hosted = splitVersion(spec);
    if (hosted?.name !== name) return null;
    const place = rated ? `rank ${whole(rank)} of ${whole(standings.length)}` : "not rated";
    const record = `${place}, won ${whole(wins)} of ${whole(matches)}`;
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
