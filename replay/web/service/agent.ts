import { agentPath, contestPath, link } from "../app/address";
import type { Ladder, Version, VersionList } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { Missing } from "../app/errors";
import { follow } from "../app/follow";
import { dateAndTime, percent, signed, whole } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { backLink, setTitle } from "../app/shell";
import { figure } from "../tournament/overview";
import { section } from "../tournament/section";
import { entries } from "./entries";
import { getLadder } from "./ladder";
import { Listing } from "./listing";
import { Output } from "./output";
import { availability, nothing } from "./parts";
import { allVersions } from "./versions";

interface News {
  latest: Version;
  versions: Version[];
  ladder: Ladder;
}

export async function openAgent([name = ""]: string[], signal: AbortSignal): Promise<Page> {
  async function load(): Promise<News> {
    const versions = await allVersions(name, signal);
    const [latest] = versions;
    if (!latest) throw new Missing("This agent has no versions.");
    return { latest, versions, ladder: await getLadder(contestOf(latest), signal) };
  }

  const first = await load();
  const agent = first.latest.name;
  const path = agentPath(agent);
  const none = "No user has entered it in a tournament yet.";
  const tournaments = [
    { parameter: "page", title: "Tournaments", size: 10, none },
    { parameter: "ladder", title: "On the ladder", size: 5, ladder: true },
  ].map((list) => entries(agent, { path, ...list }, signal));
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
  const output = new Output(agent, first.latest.owner, signal);

  function draw({ latest, versions, ladder }: News): void {
    patch(head, title(latest), rung(ladder, latest));
    output.offer(versions);
  }

  const contest = contestOf(first.latest);
  setTitle(agent, contest && backLink(link(contestPath(contest)), "Contest"));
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

/** A team's agent has CONTEST/TEAM as its owner. Empty for any other. */
function contestOf({ owner }: Version): string {
  return /^(.*?)\//.exec(owner)?.[1] ?? "";
}

function title(latest: Version): HTMLElement {
  return h(
    "div",
    {},
    h("div", "row", h("h1", {}, agentName(latest.name)), availability(latest)),
    h("p", "muted", "By ", agentName(latest.owner), ` · version ${latest.version}`),
  );
}

function rung({ standings, playing }: Ladder, latest: Version): Child {
  const contest = contestOf(latest);
  const own = standings.find(({ spec }) => spec === `${latest.name}@${latest.version}`);
  if (!own?.matches) return playing && h("dl", "figures", figure("Ladder", "Not rated yet"));
  const place = `${whole(own.rank)} of ${whole(standings.length)}`;
  return h(
    "dl",
    "figures",
    figure(
      "Ladder",
      h("a", { class: "link", href: link(contest ? contestPath(contest) : "ladder") }, place),
    ),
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
