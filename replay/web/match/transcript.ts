import type { GameEvent, Moment } from "../app/contract";
import { agentName, button, type Child, fill, h, unseen } from "../app/dom";
import { illustrated } from "../cards/drawing";
import { spoken } from "../cards/notation";
import type { Moments } from "./moments";
import { seenBy, type Viewer } from "./viewpoint";

/** The events around the current moment, in words. One seat is not told the future. */
export class Transcript {
  private readonly list = h("ol");
  private readonly earlier = button(
    {},
    () => this.seek((this.told[0]?.moment ?? 0) - 1),
    "Earlier",
  );
  private readonly later = button({}, () => this.seek(this.end), "Later");
  private readonly scroller = h(
    "div",
    { class: "scroller", tabindex: 0 },
    this.earlier,
    this.list,
    this.later,
  );
  private readonly speaker = h("p", { class: "unseen", role: "status" });
  readonly element = h(
    "section",
    { class: "panel transcript", "aria-label": "Transcript" },
    h("h2", {}, "Transcript"),
    this.scroller,
    this.speaker,
  );
  /** The moments that have events, of those in the pages at hand. */
  private told: Moment[] = [];
  private end = 0;
  private source = "";

  constructor(
    private readonly agents: string[],
    private readonly moments: Moments,
    private readonly seek: (moment: number) => void,
  ) {}

  show(now: number, viewer: Viewer): void {
    const around = this.moments.around(now);
    const source = [viewer, around[0]?.moment, around.length].join();
    if (source !== this.source) {
      this.source = source;
      this.told = around.filter(({ events }) => events.length > 0);
      this.end = (around[0]?.moment ?? 0) + around.length;
      this.earlier.hidden = around[0]?.moment === 0;
      this.later.hidden = viewer !== null || this.end === this.moments.length;
      fill(this.list);
    }

    const past = this.told.filter(({ moment }) => moment <= now).length;
    const wanted = viewer === null ? this.told.length : past;
    const entries = this.list.children;
    while (entries.length > wanted) this.list.lastElementChild?.remove();
    for (const moment of this.told.slice(entries.length, wanted)) {
      this.list.append(this.entry(seenBy(viewer, moment)));
    }

    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = entries[past - 1];
    if (!(current instanceof HTMLElement)) return;
    current.setAttribute("aria-current", "step");
    // Not scrollIntoView, which on a phone would drag the page away from the table.
    const { clientHeight, scrollTop } = this.scroller;
    const spare = Math.max(0, clientHeight - current.offsetHeight);
    const above = Math.min(Math.max(current.offsetTop - scrollTop, spare * 0.15), spare * 0.7);
    this.scroller.scrollTop = current.offsetTop - above;
  }

  /** Has a screen reader say what led to the moment, and who is to move. */
  announce({ events, asked, prompt }: Moment): void {
    const sentences = events.map(({ seat, text }) =>
      `${this.agents[seat ?? -1] ?? ""} ${spoken(text)}.`.trim(),
    );
    if (prompt === "window") sentences.push("The others may catch or cut.");
    else for (const seat of asked) sentences.push(`${this.agents[seat]} to move.`);
    fill(this.speaker, sentences.join(" "));
  }

  private entry({ moment, round, events }: Moment): HTMLElement {
    const entry = h(
      "li",
      { "data-moment": moment },
      events.some(({ kind }) => kind === "round_began") && h("h3", {}, `Round ${round}`),
      // A screen reader can press it, but hundreds of them are not in the way of Tab.
      h("button", { type: "button", tabindex: -1 }, unseen("Go to moment "), String(moment)),
      h(
        "div",
        {},
        events.map((event) => sentence(this.agents, event)),
      ),
    );
    entry.addEventListener("click", () => {
      if (getSelection()?.isCollapsed !== false) this.seek(moment);
    });
    return entry;
  }
}

export function sentence(agents: string[], event: GameEvent, aside?: Child): HTMLElement {
  const { kind, seat, text } = event;
  const subject = seat !== undefined && [agentName(agents[seat]), " "];
  return h("p", { "data-kind": kind, "data-seat": seat }, subject, illustrated(text), aside);
}
