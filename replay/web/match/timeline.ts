import type { Mark, Moment, Outline } from "../app/contract";
import { assign, button, fill, h } from "../app/dom";
import { count, whole } from "../app/format";
import { incidents, mostMarks } from "./marks";

/** Where several marks share a spot, the first of these kinds is the one drawn. */
const kinds: Mark["kind"][] = ["forfeit", "fault", "challenge", "catch", "cut"];
const markWidth = 13;

/** The slider, with its marks above and the rounds along it. */
export class Timeline {
  private readonly slider: HTMLInputElement;
  private readonly marks = h("div", { class: "marks", "aria-hidden": "true" });
  private readonly ticks = h("div", "ticks");
  private readonly hiddenKinds = new Set<string>();
  private readonly all: Mark[];
  private now = 0;
  readonly element: HTMLElement;
  readonly legend: HTMLElement;

  constructor(
    private readonly outline: Outline,
    private readonly seek: (moment: number) => void,
  ) {
    this.all = incidents(outline.marks);
    this.slider = h("input", { type: "range", max: outline.moments - 1, "aria-label": "Moment" });
    this.slider.addEventListener("input", () => seek(this.slider.valueAsNumber));
    this.element = h("div", "timeline", this.marks, this.slider, this.ticks);
    this.legend = h(
      "div",
      { class: "legend", role: "group", "aria-label": "Marks to show" },
      kinds.map((kind) => this.toggle(kind)),
    );
  }

  show({ moment, round }: Moment): void {
    this.now = this.slider.valueAsNumber = moment;
    assign(this.slider, {
      "aria-valuetext": `Moment ${moment}, round ${round}`,
      "--at": this.fraction(moment),
    });
  }

  /** The nearest mark after the moment or, with a `direction` of -1, before it. */
  markFrom(moment: number, direction: number): number | undefined {
    const beyond = this.visible().filter((mark) => (mark.moment - moment) * direction > 0);
    return (direction > 0 ? beyond[0] : beyond.pop())?.moment;
  }

  /** Draws as many marks and rounds as there is room for. */
  refit(): void {
    const spots = Math.max(1, Math.floor(this.marks.clientWidth / markWidth) - 1);
    const groups = new Map<number, Mark[]>();
    for (const mark of this.visible()) {
      const spot = Math.round(this.fraction(mark.moment) * spots);
      groups.set(spot, [...(groups.get(spot) ?? []), mark]);
    }
    fill(
      this.marks,
      [...groups].map(([spot, marks]) => this.mark(marks, spot / spots)),
    );
    const rounds = this.outline.rounds.length > spots ? [] : this.outline.rounds.slice(1);
    fill(
      this.ticks,
      rounds.map(({ moment }) => h("span", { "--at": this.fraction(moment) })),
    );
  }

  /** A press goes to the mark that is drawn, and each further one to the next of the group. */
  private mark(group: Mark[], at: number): HTMLElement {
    const { kind, seat, moment } = group.reduce((best, mark) =>
      kinds.indexOf(mark.kind) < kinds.indexOf(best.kind) ? mark : best,
    );
    const stops = [...new Set(group.map((mark) => mark.moment))];
    const several = stops.length > 1;
    const more = several ? `. Press again for ${whole(stops.length - 1)} more nearby.` : "";
    const title = `Moment ${moment}: ${kind} by \u2068${this.outline.agents[seat]}\u2069${more}`;
    const attributes = { tabindex: -1, title, "data-several": several, "--at": at };
    const press = (): void => {
      const here = stops.indexOf(this.now);
      this.seek(here < 0 ? moment : (stops[(here + 1) % stops.length] ?? moment));
    };
    return button(attributes, press, h("span", `mark mark-${kind}`));
  }

  private toggle(kind: Mark["kind"]): HTMLElement | false {
    const total = this.all.filter((mark) => mark.kind === kind).length;
    const element = button(
      { class: "quiet", "aria-pressed": "true", title: "Show or hide these marks" },
      () => {
        const shown = this.hiddenKinds.delete(kind);
        if (!shown) this.hiddenKinds.add(kind);
        assign(element, { "aria-pressed": String(shown) });
        this.refit();
      },
      h("span", `mark mark-${kind}`),
      count(total, kind, kind === "catch" ? "catches" : undefined),
      this.outline.marks.length === mostMarks && " or more",
    );
    return total > 0 && element;
  }

  private visible(): Mark[] {
    return this.all.filter(({ kind }) => !this.hiddenKinds.has(kind));
  }

  private fraction(moment: number): number {
    return moment / Math.max(1, this.outline.moments - 1);
  }
}
