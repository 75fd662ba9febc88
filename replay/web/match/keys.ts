import { h } from "../app/dom";

export interface Shortcut {
  help: string;
  /** By `KeyboardEvent.key`, with letters in lower case. */
  keys: Record<string, () => void>;
}

const caps: Record<string, string> = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" };

/** Listens for the shortcuts until `signal` aborts. */
export function bindKeys(shortcuts: Shortcut[], signal: AbortSignal): void {
  const actions = new Map(shortcuts.flatMap(({ keys }) => Object.entries(keys)));
  // Space presses a control that was reached with Tab, but not one that a click left focused.
  let tabbing = true;
  const onKey = (event: KeyboardEvent): void => {
    tabbing ||= event.key === "Tab";
    const action = actions.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
    if (!action || belongsToBrowser(event, tabbing)) return;
    event.preventDefault();
    action();
  };
  addEventListener("keydown", onKey, { signal });
  addEventListener("pointerdown", () => (tabbing = false), { signal });
}

function belongsToBrowser(event: KeyboardEvent, tabbing: boolean): boolean {
  // Many layouts type brackets with AltGr, which is also reported as Ctrl and Alt.
  const chord = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  const target = event.target as Element;
  if (chord || event.metaKey || target.closest("dialog")) return true;
  if (event.key === " ") return tabbing && target.matches("button:not([tabindex]), select");
  return target.matches("input[type=number]");
}

export function keysDialog(shortcuts: Shortcut[]): HTMLDialogElement {
  const rows = shortcuts.map(({ help, keys }) => [
    h(
      "dt",
      {},
      Object.keys(keys).map((key) => h("kbd", {}, caps[key] ?? key)),
    ),
    h("dd", {}, help),
  ]);
  return h(
    "dialog",
    { class: "panel keys", "aria-label": "Keys" },
    h("h2", {}, "Keys"),
    h("dl", {}, rows),
    h("form", { method: "dialog" }, h("button", {}, "Close")),
  );
}
