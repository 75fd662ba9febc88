// A contest's page, and for its staff the page of each team.
import { contestPath, link, teamPath } from "../app/address";
import { get } from "../app/api";
import type { Act, ContestView, Entry, EntryList, Ladder, Server, Version } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { Missing } from "../app/errors";
import { follow } from "../app/follow";
import { dateAndTime, whole } from "../app/format";
import { patch } from "../app/patch";
import { type Page, reopen } from "../app/router";
import { backLink, setTitle } from "../app/shell";
import { getLadder, ladderTable } from "../service/ladder";
import { allVersions } from "../service/versions";
import { figure } from "../tournament/overview";
import { PagedSection } from "../tournament/section";
import { ratingCaption } from "../tournament/standings";
import { account } from "./account";
import { ServerClock } from "./clock";
import { countdown, overview } from "./overview";
import { Results } from "./results";
import { Roster } from "./roster";
import { rules } from "./rules";
import { titleOf } from "./states";
import { Team } from "./team";

interface News {
  view: ContestView;
  /** Only for the staff. */
  roster?: EntryList;
  /** The user's own, or the one that the staff look at. */
  entry?: Entry;
  versions: Version[];
}

export async function openContest([name = "", team]: string[], signal: AbortSignal): Promise<Page> {
  const route = `api/${contestPath(name)}`;
  const clock = new ServerClock();

  async function load(): Promise<News> {
    const view = await get<ContestView>(route, signal);
    clock.set(view.now);
    const isStaff = view.role === "organiser" || view.role === "assistant";
    const roster = isStaff ? await get<EntryList>(`${route}/entries`, signal) : undefined;
    const entry = roster && team ? findTeam(roster, team) : view.entry;
    const versions = entry?.agent ? await allVersions(entry.agent_name, signal) : [];
    return { view, roster, entry, versions };
  }

  const loadLadder = (): Promise<Ladder> => getLadder(name, signal);
  const [first, ladder, server] = await Promise.all([
    load(),
    loadLadder(),
    get<Server>("api/server", signal),
  ]);
  const path = team ? teamPath(name, team) : contestPath(name);
  const page = new ContestPage(first, ladder, path, server, clock, signal);
  await page.draw(first);
  void follow(load, first, signal, (news) =>
    whoIs(news) === whoIs(first) ? page.draw(news) : reopen(),
  );
  const onLadder = (news: Ladder): void => page.drawLadder(news);
  void follow(loadLadder, ladder, signal, onLadder, () => "later");
  return page;
}

function findTeam({ entries, missing }: EntryList, name: string): Entry {
  const entry = [...entries, ...missing].find(({ team }) => team === name);
  if (!entry) throw new Missing(`This contest has no team '${name}'.`);
  return entry;
}

/** What decides the page's parts. */
function whoIs({ view, entry }: News): string {
  return JSON.stringify([view.user, view.role, entry?.agent_name]);
}

class ContestPage implements Page {
  readonly element: HTMLElement;
  readonly sections: PagedSection[];
  private readonly head = h("div", "overview");
  private readonly facts = h("div", "facts");
  private readonly ranking = new PagedSection("standings ladder", "Ladder", 20, "Find a team");
  private readonly history = new PagedSection("history", "History", 5, "Search");
  private readonly roster = new Roster();
  private readonly results: Results;
  private readonly team?: Team;

  constructor(
    private news: News,
    private ladder: Ladder,
    path: string,
    server: Server,
    private readonly clock: ServerClock,
    signal: AbortSignal,
  ) {
    const { view, roster, entry, versions } = news;
    const { contest } = view;
    this.results = new Results(signal);
    this.team = entry && new Team({ contest, entry, versions }, !!roster, path, server, signal);
    this.sections = [this.results.ranking, ...this.roster.sections, this.ranking, this.history];
    if (roster && entry) {
      setTitle(entry.team, backLink(link(contestPath(contest.name)), "Contest"));
      const title = h("h2", "team-name", "Team ", agentName(entry.team));
      this.element = h("div", "page", this.head, account(view), title, this.team?.element);
    } else {
      setTitle(titleOf(contest));
      this.element = h(
        "div",
        "page",
        this.head,
        account(view),
        this.results.elements,
        this.team?.element,
        this.roster.sections.map(({ element }) => element),
        this.facts,
        this.ranking.element,
        this.history.element,
      );
    }
    this.drawLadder(ladder);
    const ticks = setInterval(() => this.tick(), 250);
    signal.addEventListener("abort", () => clearInterval(ticks));
  }

  async show(query: URLSearchParams): Promise<void> {
    await this.team?.show(query);
  }

  async draw(news: News): Promise<void> {
    const { view, roster, entry, versions } = (this.news = news);
    const { contest } = view;
    if (entry) this.team?.draw({ contest, entry, versions });
    if (roster) this.roster.show(roster, contest);
    patch(this.facts, rules(contest));
    const acts = [...view.history].reverse();
    if (acts.length) {
      this.history.show(({ finds, page }) =>
        h("ol", "rows listing", page(acts.filter(({ by, text }) => finds(by, text))).map(actRow)),
      );
    }
    this.tick();
    await this.results.show(view, view.entry?.team);
  }

  drawLadder(ladder: Ladder): void {
    const { standings, playing } = (this.ladder = ladder);
    const standing = playing ? "A new version starts afresh." : "The ladder plays no more.";
    this.ranking.show((slice) => [
      ladderTable(standings, slice, this.news.view.entry?.team),
      ratingCaption(`${standing} It does not count for the results.`),
    ]);
    this.ranking.element.hidden = !playing && !standings.some(({ matches }) => matches > 0);
  }

  private tick(): void {
    const { view, entry } = this.news;
    const { contest, role } = view;
    const figures = [countdown(contest, entry, this.clock), this.progress()];
    patch(this.head, overview(contest, role, figures));
    if (!entry) return;
    const inTime = this.clock.until(entry.deadline) > 0;
    this.team?.setTime(contest.state === "announced" ? "early" : inTime ? "open" : "late");
  }

  /** Until there are results: a team's place on the ladder, or how many teams have handed in. */
  private progress(): Child {
    const { view, roster, entry } = this.news;
    if (view.results.length) return null;
    const of = (part: number, total: number): string => `${whole(part)} of ${whole(total)}`;
    if (entry) {
      const { standings } = this.ladder;
      const own = standings.find(({ team }) => team === entry.team);
      return own?.matches ? figure("Ladder", of(own.rank, standings.length)) : null;
    }
    if (!roster) return null;
    const { entries, missing } = roster;
    return figure("Handed in", of(entries.length, entries.length + missing.length));
  }
}

function actRow({ time, by, text }: Act): HTMLElement {
  const source = h("p", "muted provenance", agentName(by), ` · ${dateAndTime(time)}`);
  return h("li", {}, h("div", {}, h("p", {}, h("bdi", {}, text)), source));
}
