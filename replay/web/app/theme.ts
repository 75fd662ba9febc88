import { assign, button, fill } from "./dom";
import { icon } from "./icons";
import { withStorage } from "./storage";

const key = "unoref.theme";

/** The theme is the system's until the user picks one, which is then remembered. */
export function themeSwitch(): HTMLElement {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let choice = withStorage(() => localStorage.getItem(key));
  const other = (): string => ((choice ? choice === "dark" : system.matches) ? "light" : "dark");

  const element = button({ class: "quiet square" }, () => {
    const theme = (choice = other());
    withStorage(() => localStorage.setItem(key, theme));
    apply();
  });

  function apply(): void {
    const label = `Switch to the ${other()} theme`;
    assign(document.documentElement, { "data-theme": choice ?? undefined });
    assign(element, { "aria-label": label, title: label });
    fill(element, icon(other() === "dark" ? "moon" : "sun"));
  }

  system.addEventListener("change", apply);
  apply();
  return element;
}
