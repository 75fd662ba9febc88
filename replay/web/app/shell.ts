// What surrounds every page: the bar at the top, and a place for notices.
import { link } from "./address";
import { offline } from "./api";
import { assign, type Child, fill, h, svg } from "./dom";
import { icon } from "./icons";
import { themeSwitch } from "./theme";

const menu = h("nav", { class: "menu", "aria-label": "Site", hidden: true });
const trail = h("nav", { class: "trail", "aria-label": "Breadcrumbs" });
const notice = h("p", { class: "notice", role: "alert" });

/** Builds the shell, and gives the element that pages go in. */
export function startShell(symbol: Child): HTMLElement {
  const logo = svg("svg", { viewBox: "0 0 48 48", "aria-hidden": "true" }, symbol);
  const brand = h("a", { class: "brand", href: !offline && "#/" }, logo, "unoref");
  const outlet = h("main", { tabindex: -1 });
  document.body.append(h("header", "bar", brand, menu, trail, themeSwitch()), notice, outlet);
  return outlet;
}

/** Adds links to the parts of the site, given their titles by path. */
export function showMenu(parts: Record<string, string>): void {
  const links = Object.entries(parts).map(([path, title]) => h("a", { href: link(path) }, title));
  const mark = (): void => {
    const current = location.hash.split(/[/?]/, 2).join("/");
    for (const each of links) assign(each, { "aria-current": each.hash === current && "true" });
  };
  fill(menu, links);
  menu.hidden = false;
  addEventListener("hashchange", mark);
  mark();
}

/** Names the page, with links to those above it, and drops the last page's notice. */
export function setTitle(title: string, ...parents: Child[]): void {
  document.title = `${title} · unoref`;
  fill(trail, parents);
  setNotice("");
}

/** For `setTitle`. */
export function backLink(href: string, text: string): HTMLElement {
  return h("a", { href }, icon("back"), text);
}

/** Tells of trouble that leaves the page usable. An empty text takes it down. */
export function setNotice(text: string): void {
  if (notice.textContent !== text) notice.textContent = text;
}
