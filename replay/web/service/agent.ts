import { agentPath, link, withQuery } from "../app/address";
import { get, Missing } from "../app/api";
import type { Ladder, Version, VersionList } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { follow } from "../app/follow";
import { dateAndTime, percent, signed, whole } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { figure } from "../tournament/overview";
import { section } from "../tournament/section";
import { entries } from "./entries";
import { Listing } from "./listing";
import { Output } from "./output";
import { availability, nothing } from "./parts";

interface News {
  latest: Version;
  versions: Version[];
  ladder: Ladder;
}

export async function openAgent([name = ""]: string[], signal: AbortSignal): Promise<Page> {
  async function load(): Promise<News> {
    const [versions, ladder] = await Promise.all([
      allVersions(name, signal),
      get<Ladder>("api/ladder", signal),
    ]);
    const [latest] = versions;
    if (!latest) throw new Missing("This agent has no versions.");
    return { latest, versions, ladder };
  }

  const first = await load();
  const agent = first.latest.name;
  const path = agentPath(agent);
  const tournaments = [false, true].map((ladder) => entries(agent, ladder, signal));
  const history = new Listing<VersionList>(
    path,
    {
      route: `api/${path}`,
      query: { page_size: 5 },
      parameter: "versions",
      draw: (body, { versions }, isFirst) =>
        patch(body, versions.length ? h("ol", "rows", versions.map(versionRow)) : nothing(isFirst)),
    },
    signal,
  );
  const head = h("div", "overview");
  const output = new Output(first.latest, signal);

  function draw({ latest, versions, ladder }: News): void {
    patch(head, title(latest), rung(ladder, latest));
    output.offer(versions);
  }

  setTitle(agent);
  draw(first);
  void follow(load, first, signal, draw);
  return {
    element: h(
      "div",
      "page",
      head,
      tournaments.map(({ element }) => element),
      section("versions", "Versions", null, history.element),
      output.element,
    ),
    async show(query) {
      await Promise.all([...tournaments, history].map(async (part) => part.show?.(query)));
    },
  };
}

async function allVersions(name: string, signal: AbortSignal): Promise<Version[]> {
  const versions: Version[] = [];
  let page_token = "";
  do {
    const route = withQuery(`api/${agentPath(name)}`, { page_size: 500, page_token });
    const list = await get<VersionList>(route, signal);
    versions.push(...list.versions);
    page_token = list.next_page_token;
  } while (page_token);
  return versions;
}

function title(latest: Version): HTMLElement {
  return h(
    "div",
    {},
    h("div", "row", h("h1", {}, agentName(latest.name)), availability(latest)),
    h("p", "muted", "By ", agentName(latest.owner), ` · version ${latest.version}`),
  );
}

function rung({ standings, playing }: Ladder, { name, version }: Version): Child {
  const own = standings.find(({ spec }) => spec === `${name}@${version}`);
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

function versionRow({ version, created, lent, set_aside }: Version): HTMLElement {
  return h(
    "li",
    {},
    h("strong", {}, `Version ${version}`),
    h("span", "muted", `${lent ? "Lent" : "Submitted"} ${dateAndTime(created)}`),
    set_aside && h("p", "entry refusal", `The ladder leaves it out for now. ${set_aside}.`),
  );
}
