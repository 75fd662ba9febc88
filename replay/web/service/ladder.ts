import { agentPath, contestPath, link, splitVersion } from "../app/address";
import { get } from "../app/api";
import type { Ladder, Rung } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { follow } from "../app/follow";
import { count } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { PagedSection, type Slice } from "../tournament/section";
import { ratingCaption, ratingTable } from "../tournament/standings";
import { heading, ownTeamTag } from "./parts";

export async function openLadder(_: string[], signal: AbortSignal): Promise<Page> {
  const ranking = new PagedSection("standings", "Standings", 100);
  const idle = h(
    "p",
    "panel warning",
    "This server plays no ladder. Its administrator turns it on with ",
    h("code", {}, "unoref serve --ladder"),
    ".",
  );
  const settings = h("span");

  function draw({ standings, playing, rules, seats }: Ladder): void {
    patch(settings, `${count(seats, "seat")} · rules: ${rules}`);
    ranking.show((slice) => [
      ladderTable(standings, slice),
      ratingCaption("A new version starts afresh."),
    ]);
    idle.hidden = playing;
    ranking.element.hidden = !playing && !standings.some(({ matches }) => matches > 0);
  }

  const load = (): Promise<Ladder> => getLadder("", signal);
  const first = await load();
  setTitle("Ladder");
  draw(first);
  void follow(load, first, signal, draw);
  const head = heading(
    "Ladder",
    "Every agent's latest version, playing the others with the server's spare time.",
    settings,
  );
  return { element: h("div", "page", head, idle, ranking.element), sections: [ranking] };
}

/** A contest's, or with no name the server's own. */
export function getLadder(contest: string, signal: AbortSignal): Promise<Ladder> {
  return get(contest ? `api/${contestPath(contest)}/ladder` : "api/ladder", signal);
}

/** An entry goes by its team's name. */
export function ladderTable(standings: Rung[], slice: Slice, ownTeam?: string): HTMLElement {
  function label({ agent, spec, owner, team }: Rung): Child {
    const hosted = splitVersion(spec);
    if (!hosted) return [agentName(agent), h("span", "detail", "Built in")];
    return [
      h("a", { href: link(agentPath(hosted.name)) }, agentName(agent)),
      ownTeamTag(team, ownTeam),
      h("span", "detail", `Version ${hosted.number}`, !team && [", by ", agentName(owner)]),
    ];
  }
  const rows = standings.map((rung) => ({
    ...rung,
    agent: rung.team ?? rung.agent,
    rated: rung.matches > 0,
  }));
  return ratingTable(rows, label, slice);
}
