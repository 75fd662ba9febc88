import { link, matchPath, numberIn, type Query, tournamentPath, withQuery } from "../app/address";
import { get } from "../app/api";
import type { MatchList, MatchResult, SeatResult, Tournament } from "../app/contract";
import { agentName, button, type Child, enable, fill, form, h, unseen } from "../app/dom";
import { reason, Unreachable } from "../app/errors";
import { count, whole } from "../app/format";
import { patch } from "../app/patch";
import { Filters } from "./filters";
import { section } from "./section";

const pageSize = 20;

/** The address of the page before each page, as the route only goes forwards. */
const earlier = new Map<string, string>();

/** The list of matches. The address holds its filters and its page. */
export class Matches {
  readonly element: HTMLElement;
  private readonly filters = new Filters(() => this.turnToFirst());
  private readonly selection = h("p", { class: "selection", hidden: true });
  private readonly list = h("ol", "results");
  private readonly status = h("p", { class: "empty", role: "status" });
  private readonly retry = button({ hidden: true }, () => void this.load(), "Try again");
  private readonly previous = button({}, () => this.turnBack(), "Previous");
  private readonly onward = button({}, () => this.turnOn(), "Next");
  private after = 0;
  /** A page ends at this match. */
  private last: number | null = null;
  private next: number | null = null;
  private request?: AbortController;

  constructor(
    private readonly tournament: string,
    signal: AbortSignal,
  ) {
    this.element = section(
      "matches",
      "Matches",
      this.opener(),
      this.selection,
      this.filters.element,
      this.list,
      this.status,
      h("div", "pager", this.retry, this.previous, this.onward),
    );
    this.element.tabIndex = -1;
    signal.addEventListener("abort", () => this.request?.abort());
  }

  show(query: URLSearchParams): Promise<void> {
    this.filters.show(query);
    this.after = numberIn(query, "after") ?? 0;
    this.last = numberIn(query, "last");
    this.next = null;
    this.list.setAttribute("aria-busy", "true");
    enable(this.previous, this.after > 0);
    fill(
      this.previous,
      this.after && !earlier.has(this.address(this.after)) ? "First" : "Previous",
    );
    return this.load();
  }

  /** Takes what the list needs from the tournament, which it does not wait for. */
  offer(tournament: Tournament): void {
    this.filters.offer(tournament);
    if (!tournament.copy?.selection) return;
    const { replays, matches, selection } = tournament.copy;
    const share = `${whole(replays)} of the ${count(matches, "match", "matches")}`;
    fill(this.selection, `This site has replays of ${share}: those ${selection}.`);
    this.selection.hidden = false;
  }

  /** Brings the top of the list into sight, and the focus to it if that was elsewhere. */
  reveal(): void {
    const within = this.element.contains(document.activeElement);
    if (!within || this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
    if (!within) this.element.focus({ preventScroll: true });
  }

  /** Takes in the matches that have finished since, unless a search is under way. */
  refresh(): void {
    if (!this.request) void this.load();
  }

  private async load(): Promise<void> {
    this.request?.abort();
    const request = (this.request = new AbortController());
    try {
      const { matches, next } = await this.search(request.signal);
      this.next = next;
      this.draw(matches, matches.length ? "" : "No finished match fits.");
      this.retry.hidden = true;
    } catch (error) {
      if (request.signal.aborted) return;
      const stale = this.list.hasAttribute("aria-busy");
      if (stale || !(error instanceof Unreachable)) this.draw([], reason(error));
      this.retry.hidden = !(stale && error instanceof Unreachable);
    }
    this.request = undefined;
    enable(this.onward, this.next !== null);
  }

  /** One request searches only so far, so a page may take several. */
  private async search(
    signal: AbortSignal,
  ): Promise<{ matches: MatchResult[]; next: number | null }> {
    const route = `api/${tournamentPath(this.tournament)}/matches`;
    const matches: MatchResult[] = [];
    let after = this.after;
    for (;;) {
      const query: Query = {
        ...this.filters.values,
        page_token: after,
        page_size: pageSize - matches.length,
      };
      const part = await get<MatchList>(withQuery(route, query), signal);
      const wanted = part.matches.filter(({ match }) => match <= (this.last ?? Infinity));
      matches.push(...wanted);
      if (wanted.length < part.matches.length) return { matches, next: this.last };
      if (!part.next_page_token) return { matches, next: null };
      after = Number(part.next_page_token);
      if (matches.length >= pageSize) return { matches, next: after };
      if (this.list.hasAttribute("aria-busy")) {
        patch(this.list, this.rows(matches));
        fill(this.status, `Searching beyond match ${whole(after)}…`);
      }
    }
  }

  private draw(matches: MatchResult[], status: string): void {
    this.list.removeAttribute("aria-busy");
    patch(this.list, this.rows(matches));
    patch(this.status, status);
  }

  private rows(matches: MatchResult[]): Child {
    return matches.map(({ match, rounds, seats, left_out }) =>
      h(
        "li",
        {},
        h(
          "a",
          { href: !left_out && this.matchAddress(match), "data-match": match },
          h("strong", {}, `Match ${match}`, left_out && h("span", "detail", "Replay left out")),
          h(
            "span",
            "finishers",
            [...seats].sort((one, other) => one.rank - other.rank).map(finisher),
          ),
          h("span", "muted", count(rounds, "round")),
        ),
      ),
    );
  }

  private opener(): HTMLElement {
    const label = "Match number";
    const attributes = { type: "number", min: 1, required: true };
    const number = h("input", { ...attributes, placeholder: label, "aria-label": label });
    const open = (): void => void (location.hash = this.matchAddress(number.valueAsNumber));
    return form("row", open, number, h("button", {}, "Open"));
  }

  private query(after: number): Query {
    const last = after < (this.last ?? 0) ? this.last : null;
    return { ...this.filters.values, after: after || null, last };
  }

  private address(after: number): string {
    return link(tournamentPath(this.tournament), this.query(after));
  }

  /** It holds this list's query, for the way back. */
  private matchAddress(match: number): string {
    return link(matchPath(this.tournament, match), this.query(this.after));
  }

  private turnToFirst(): void {
    location.hash = link(tournamentPath(this.tournament), this.filters.values);
  }

  private turnOn(): void {
    if (this.next === null) return;
    earlier.set(this.address(this.next), this.address(this.after));
    location.hash = this.address(this.next);
  }

  private turnBack(): void {
    const address = earlier.get(this.address(this.after));
    if (address) location.hash = address;
    else if (this.after) this.turnToFirst();
  }
}

function finisher(seat: SeatResult): HTMLElement {
  const { agent, rank, score, illegal, timeouts, forfeited, absent } = seat;
  const tags = [
    illegal > 0 && count(illegal, "illegal move"),
    timeouts > 0 && count(timeouts, "timeout"),
    forfeited && "Forfeited",
    absent && "Never began",
  ];
  return h(
    "span",
    { class: "finisher", "data-first": rank === 1 },
    h("span", "rank", unseen("rank "), h("span", {}, String(rank))),
    h(
      "span",
      {},
      agentName(agent),
      " ",
      h("span", "muted", whole(score), unseen(" points")),
      tags.map((text) => text && [" ", h("span", "tag bad", text)]),
    ),
  );
}
