import { link, type Query, withQuery } from "../app/address";
import { get } from "../app/api";
import type { Paged } from "../app/contract";
import { button, enable, fill, h } from "../app/dom";
import { follow } from "../app/follow";

interface Source<List> {
  route: string;
  query: Query;
  /** The parameter of the address that holds the page's token. */
  parameter: string;
  headers?(): HeadersInit;
  /** `signal` aborts when the page is turned or left. A promise ends once the rows are whole. */
  draw(body: HTMLElement, list: List, isFirst: boolean, signal: AbortSignal): void | Promise<void>;
}

/** The token of the page before each page, by its route, as the routes only go forwards. */
const earlier = new Map<string, string>();

/** One of the server's paged lists, on the page at `path`. It keeps up with the server. */
export class Listing<List extends object> {
  private readonly body = h("div");
  private readonly previous = button({}, () => this.turnBack(), "Previous");
  private readonly onward = button({}, () => this.turnOn(), "Next");
  private readonly pager = h("div", { class: "pager", hidden: true }, this.previous, this.onward);
  readonly element = h("div", { class: "listing" }, this.body, this.pager);
  private query = new URLSearchParams();
  private token?: string;
  private next = "";
  private request?: AbortController;

  constructor(
    private readonly path: string,
    private readonly source: Source<List>,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.request?.abort());
  }

  async show(query: URLSearchParams): Promise<void> {
    this.query = query;
    const token = query.get(this.source.parameter) ?? "";
    if (token === this.token) return;
    const turned = this.token !== undefined;
    this.token = token;
    this.next = "";
    this.request?.abort();
    const { signal } = (this.request = new AbortController());
    const route = this.route(token);
    const draw = (list: List): void | Promise<void> => {
      this.next = (list as Partial<Paged>).next_page_token ?? "";
      this.pager.hidden = !token && !this.next;
      enable(this.previous, token !== "");
      enable(this.onward, this.next !== "");
      return this.source.draw(this.body, list, !token, signal);
    };
    try {
      const headers = this.source.headers?.();
      const load = (): Promise<List> => get(route, signal, headers);
      const first = await load();
      await draw(first);
      fill(this.previous, token && !earlier.has(route) ? "First" : "Previous");
      if (turned && this.element.getBoundingClientRect().top < 0) this.element.scrollIntoView();
      void follow(load, first, signal, draw);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Empties the list, so that the next `show` asks afresh. */
  clear(): void {
    this.request?.abort();
    this.token = undefined;
    this.pager.hidden = true;
    fill(this.body);
  }

  private route(token: string): string {
    return withQuery(this.source.route, { ...this.source.query, page_token: token });
  }

  private turnTo(token: string): void {
    const query = { ...Object.fromEntries(this.query), [this.source.parameter]: token };
    location.hash = link(this.path, query);
  }

  private turnOn(): void {
    if (!this.next) return;
    earlier.set(this.route(this.next), this.token ?? "");
    this.turnTo(this.next);
  }

  private turnBack(): void {
    if (this.token) this.turnTo(earlier.get(this.route(this.token)) ?? "");
  }
}
