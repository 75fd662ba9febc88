import { assign, button, type Child, enable, fill, h } from "../app/dom";
import { whole } from "../app/format";
import type { SectionState } from "../app/history";
import { patch } from "../app/patch";

export function section(name: string, title: string, tools: Child, ...body: Child[]): HTMLElement {
  return h(
    "section",
    { class: `panel ${name}`, "aria-label": title },
    h("div", "section-heading", h("h2", {}, title), tools),
    body,
  );
}

/** A table's head, from groups of columns that are words and numbers by turns. */
export function columns(...groups: string[][]): HTMLElement {
  const cells = groups.map((titles, group) =>
    titles.map((title) => h("th", { scope: "col", class: group % 2 === 1 && "number" }, title)),
  );
  return h("thead", {}, h("tr", {}, cells));
}

/** How a section shows as many rows as 1,000 agents make: a page at a time, or by name. */
export interface Slice {
  searching: boolean;
  /** Whether a row about these agents passes the search. */
  finds: (...agents: string[]) => boolean;
  /** The rows on the current page. */
  page: <Row>(rows: Row[]) => Row[];
}

/** A section whose search box and pager appear only when its rows need them. */
export class PagedSection {
  readonly element: HTMLElement;
  private readonly body = h("div");
  private readonly search = h("input", { type: "search" });
  private readonly range = h("span", "muted");
  private readonly previous = button({}, () => this.turn(-1), "Previous");
  private readonly next = button({}, () => this.turn(1), "Next");
  private readonly pager = h("div", "pager", this.range, this.previous, this.next);
  private render?: (slice: Slice) => Child;
  private first = 0;
  private longest = 0;

  constructor(
    name: string,
    title: string,
    private readonly pageSize: number,
    prompt = "Find an agent",
  ) {
    assign(this.search, { placeholder: prompt, "aria-label": prompt, hidden: true });
    this.search.addEventListener("input", () => {
      this.first = 0;
      this.draw();
    });
    this.element = section(name, title, this.search, this.body, this.pager);
    this.element.hidden = true;
  }

  show(render: (slice: Slice) => Child): void {
    this.render = render;
    this.element.hidden = false;
    this.draw();
  }

  get state(): SectionState {
    const scrollLeft = this.body.querySelector(".scroller")?.scrollLeft ?? 0;
    return { search: this.search.value, first: this.first, scrollLeft };
  }

  set state({ search, first, scrollLeft }: SectionState) {
    this.search.value = search;
    this.first = first;
    this.draw();
    this.body.querySelector(".scroller")?.scrollTo({ left: scrollLeft });
  }

  private turn(direction: number): void {
    const first = this.first + direction * this.pageSize;
    if (first < 0 || first >= this.longest) return;
    this.first = first;
    this.draw();
  }

  private draw(): void {
    const sought = this.search.value.trim().toLowerCase();
    const end = this.first + this.pageSize;
    this.longest = 0;
    const content = this.render?.({
      searching: sought !== "",
      finds: (...agents) => agents.some((agent) => agent.toLowerCase().includes(sought)),
      page: (rows) => {
        this.longest = Math.max(this.longest, rows.length);
        return rows.slice(this.first, end);
      },
    });
    patch(
      this.body,
      sought && !this.longest ? h("p", "empty", "Nobody here has that name.") : content,
    );

    const paged = this.longest > this.pageSize;
    this.pager.hidden = !paged;
    if (paged || sought) this.search.hidden = false;
    const last = Math.min(end, this.longest);
    fill(this.range, `${whole(this.first + 1)}–${whole(last)} of ${whole(this.longest)}`);
    enable(this.previous, this.first > 0);
    enable(this.next, end < this.longest);
  }
}
