import { get } from "../app/api";
import type { Moment } from "../app/contract";

const pageSize = 250;
const pagesKept = 8;
/** So many moments before the one asked for come with it, to tell how it came about. */
const leadUp = 40;

/** A match's moments, fetched a page at a time. */
export class Moments {
  private readonly pages = new Map<number, Moment[]>();
  private readonly requests = new Map<number, Promise<void>>();

  constructor(
    private readonly route: string,
    readonly length: number,
    private readonly signal: AbortSignal,
  ) {}

  async load(index: number): Promise<Moment> {
    await Promise.all([this.loadPageOf(Math.max(0, index - leadUp)), this.loadPageOf(index)]);
    const moment = this.peek(index);
    if (!moment) throw new Error(`The match has no moment ${index}.`);
    return moment;
  }

  /** The moment, if its page is here. */
  peek(index: number): Moment | undefined {
    return this.pages.get(Math.floor(index / pageSize))?.[index % pageSize];
  }

  /** The moment's page, after the page before it if that is here. */
  around(index: number): Moment[] {
    const page = Math.floor(index / pageSize);
    return [page - 1, page].flatMap((number) => this.pages.get(number) ?? []);
  }

  private async loadPageOf(index: number): Promise<void> {
    const page = Math.floor(index / pageSize);
    if (this.pages.has(page)) return;
    const request =
      this.requests.get(page) ?? this.fetch(page).finally(() => this.requests.delete(page));
    this.requests.set(page, request);
    await request;
  }

  private async fetch(page: number): Promise<void> {
    const route = `${this.route}/moments?page=${page}`;
    const { moments } = await get<{ moments: Moment[] }>(route, this.signal);
    this.pages.set(page, moments);
    const nearestFirst = [...this.pages.keys()].sort(
      (one, other) => Math.abs(one - page) - Math.abs(other - page),
    );
    for (const far of nearestFirst.slice(pagesKept)) this.pages.delete(far);
  }
}
