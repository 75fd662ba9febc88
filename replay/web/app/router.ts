import { offline, reason, Unreachable } from "./api";
import { button, fill, h } from "./dom";
import { setTitle } from "./shell";

export interface Page {
  element: HTMLElement;
  /** Called once the page is in the document, and again whenever only the query changes. */
  show?(query: URLSearchParams): Promise<void>;
}

export interface Route {
  /** Matches the path after `#/`. Its groups become the parameters. */
  path: RegExp;
  /** `signal` aborts when the user leaves. Gives the page, or another address to go to. */
  open(parameters: string[], signal: AbortSignal): Page | string | Promise<Page>;
}

/** Keeps `outlet` showing the page that the address names. Calls `findRoutes` until it works. */
export function startRouter(
  outlet: HTMLElement,
  findRoutes: (signal: AbortSignal) => Promise<Route[]>,
): void {
  let routes: Route[] | undefined;
  let visit = new AbortController();
  let current: { path: string; page: Page } | undefined;

  async function open(path: string, signal: AbortSignal): Promise<Page | string> {
    routes ??= await findRoutes(signal);
    for (const route of routes) {
      const groups = route.path.exec(path)?.slice(1);
      if (groups) return route.open(groups.map(decodeURIComponent), signal);
    }
    throw new Error("There is no page at this address.");
  }

  async function navigate(): Promise<void> {
    const [, path = "", search] = /^#?\/?([^?]*?)\/?(?:\?(.*))?$/.exec(location.hash) ?? [];
    const query = new URLSearchParams(search);
    if (current?.path === path) {
      const { signal } = visit;
      return current.page.show?.(query).catch((error) => fail(error, signal));
    }

    const scroll = (history.state as { scroll?: number } | null)?.scroll;
    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    current = undefined;
    fill(outlet, h("p", "loading", "Loading…"));
    try {
      const page = await open(path, signal);
      if (signal.aborted) return;
      if (typeof page === "string") return location.replace(page);
      current = { path, page };
      fill(outlet, page.element);
      outlet.focus({ preventScroll: true });
      await page.show?.(query);
      if (!signal.aborted && scroll !== undefined) scrollTo(0, scroll);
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

  // The browser would restore the position before the page has its data, and so its height.
  outlet.addEventListener("click", ({ target }) => {
    if ((target as Element).closest("a")) history.replaceState({ scroll: scrollY }, "");
  });
  addEventListener("hashchange", () => void navigate());
  void navigate();
}
