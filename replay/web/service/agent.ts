import { agentPath, link, withQuery } from "../app/address";
import { get } from "../app/api";
import type { Ladder, Version, VersionList } from "../app/contract";
import { agentName, type Child, fill, h } from "../app/dom";
import { follow } from "../app/follow";
import { dateAndTime, percent, signed, whole } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { figure } from "../tournament/overview";
import { section } from "../tournament/section";
import { entries } from "./entries";
import { Listing } from "./listing";
import { output } from "./output";
import { availability } from "./parts";

export async function openAgent([name = ""]: string[], signal: AbortSignal): Promise<Page> {
  const [{ versions }, ladder] = await Promise.all([
    get<VersionList>(withQuery(`api/${agentPath(name)}`, { page_size: 1 }), signal),
    get<Ladder>("api/ladder", signal),
  ]);
  const [latest] = versions;
  if (!latest) throw new Error("This agent has no versions.");
  const path = agentPath(latest.name);
  const tournaments = entries(latest.name, false, signal);
  const hasLadder = ladder.playing || ladder.standings.some(({ matches }) => matches > 0);
  const climbs = hasLadder ? entries(latest.name, true, signal) : null;
  const history = new Listing<VersionList>(
    path,
    {
      route: `api/${path}`,
      query: { page_size: 5 },
      parameter: "versions",
      draw: (body, list) => fill(body, h("ol", "rows", list.versions.map(versionRow))),
    },
    signal,
  );
  const head = h("div", "overview", title(latest), rung(ladder, latest));
  void follow(
    "api/ladder",
    ladder,
    signal,
    (news) => patch(head, title(latest), rung(news, latest)),
    ({ playing }) => (playing ? "soon" : "never"),
  );

  setTitle(latest.name);
  return {
    element: h(
      "div",
      "page",
      head,
      section("entries", "Tournaments", null, tournaments.element),
      climbs && section("climbs", "On the ladder", null, climbs.element),
      section("versions", "Versions", null, history.element),
      output(latest, signal),
    ),
    async show(query) {
      await Promise.all([tournaments.show(query), climbs?.show(query), history.show(query)]);
    },
  };
}

function title(latest: Version): HTMLElement {
  return h(
    "div",
    {},
    h("div", "row", h("h1", {}, agentName(latest.name)), availability(latest)),
    h("p", "muted", "By ", agentName(latest.owner), ` · version ${latest.version}`),
  );
}

function rung({ standings, playing }: Ladder, { name }: Version): Child {
  const own = standings.find(({ spec }) => spec.startsWith(`${name}@`));
  if (!own?.matches) return playing && h("dl", "figures", figure("Ladder", "Not rated yet"));
  const place = `${whole(own.rank)} of ${whole(standings.length)}`;
  return h(
    "dl",
    "figures",
    figure("Ladder", h("a", { class: "link", href: link("ladder") }, place)),
    figure("Rating", signed(own.rating)),
    figure("95% interval", `${signed(own.rating_low)} to ${signed(own.rating_high)}`),
    figure("Matches", whole(own.matches)),
    figure("Wins", percent(own.wins, own.matches)),
  );
}

function versionRow({ version, created, lent }: Version): HTMLElement {
  return h(
    "li",
    {},
    h("strong", {}, `Version ${version}`),
    h("span", "muted", `${lent ? "Lent" : "Submitted"} ${dateAndTime(created)}`),
  );
}
