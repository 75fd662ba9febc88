import { offline } from "./api";
import { button, fill, h } from "./dom";
import { reason, Unreachable } from "./errors";
import { enter, hasLeft, keep, type SectionState, type Snapshot } from "./history";
import { setTitle } from "./shell";
import { takeTokenFromAddress } from "./token";

export interface Page {
  element: HTMLElement;
  /** Called once the page is in the document, and again whenever only the query changes. */
  show?(query: URLSearchParams): Promise<void>;
  /** Those whose state Back brings back. */
  sections?: { state: SectionState }[];
}

export interface Route {
  /** Matches the path after `#/`. Its groups become the parameters. */
  path: RegExp;
  /** `signal` aborts when the user leaves. Gives the page, or another address to go to. */
  open(parameters: string[], signal: AbortSignal): Page | string | Promise<Page | string>;
}

/** Opens the page on show afresh, as when another user signs in. */
export function reopen(): void {
  dispatchEvent(new Event("reopen"));
}

/** Keeps `outlet` showing the page that the address names. Calls `findRoutes` until it works. */
export function startRouter(
  outlet: HTMLElement,
  findRoutes: (signal: AbortSignal) => Promise<Route[]>,
): void {
  let routes: Route[] | undefined;
  let visit = new AbortController();
  let current: { path: string; page: Page } | undefined;
  /** The snapshot that waits for its page to load. */
  let awaited: Snapshot | null = null;

  async function open(path: string, signal: AbortSignal): Promise<Page | string> {
    routes ??= await findRoutes(signal);
    for (const route of routes) {
      const groups = route.path.exec(path)?.slice(1);
      if (groups) return route.open(groups.map(decodeURIComponent), signal);
    }
    throw new Error("There is no page at this address.");
  }

  function takeSnapshot(): void {
    if (!current || awaited) return;
    keep({ scroll: scrollY, sections: current.page.sections?.map(({ state }) => state) ?? [] });
  }

  async function show(page: Page, query: URLSearchParams, signal: AbortSignal): Promise<void> {
    const snapshot = awaited;
    await page.show?.(query);
    if (signal.aborted || !snapshot || snapshot !== awaited) return;
    awaited = null;
    page.sections?.forEach((section, index) => {
      section.state = snapshot.sections[index] ?? section.state;
    });
    scrollTo(0, snapshot.scroll);
  }

  function arrive(): void {
    takeSnapshot();
    if (takeTokenFromAddress()) current = undefined;
    awaited = enter();
    void navigate();
  }

  async function navigate(): Promise<void> {
    const [, path = "", search] = /^#?\/?([^?]*?)\/?(?:\?(.*))?$/.exec(location.hash) ?? [];
    const query = new URLSearchParams(search);
    if (current?.path === path) {
      const { signal } = visit;
      return show(current.page, query, signal).catch((error) => fail(error, signal));
    }

    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    current = undefined;
    fill(outlet, h("p", "loading", "Loading…"));
    try {
      const page = await open(path, signal);
      if (signal.aborted || hasLeft()) return;
      if (typeof page === "string") return location.replace(page);
      current = { path, page };
      fill(outlet, page.element);
      outlet.focus({ preventScroll: true });
      await show(page, query, signal);
    } catch (error) {
      fail(error, signal);
    }
  }

  function fail(error: unknown, signal: AbortSignal): void {
    if (signal.aborted) return;
    visit.abort();
    current = undefined;
    fill(outlet, errorPage(error));
  }

  function errorPage(error: unknown): HTMLElement {
    const title = error instanceof Unreachable ? "No connection" : "Nothing to show";
    setTitle(title);
    return h(
      "div",
      { class: "problem", role: "alert" },
      h("h1", {}, title),
      h("p", {}, reason(error)),
      h(
        "p",
        "row",
        h("a", { class: "button", href: "#/" }, offline ? "Open the match" : "Back to the start"),
        !offline && button({}, () => void navigate(), "Try again"),
      ),
    );
  }

  // A link to the present address brings no `hashchange`.
  addEventListener("click", (event) => {
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (elsewhere || (event.target as Element).closest("a")?.href !== location.href) return;
    event.preventDefault();
    void navigate();
  });
  addEventListener("hashchange", arrive);
  addEventListener("missing", (event) => fail((event as ErrorEvent).error, visit.signal));
  addEventListener("reopen", () => {
    current = undefined;
    void navigate();
  });
  addEventListener("pagehide", takeSnapshot);
  arrive();
}
