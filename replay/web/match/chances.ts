import type { ReviewedMoment, RoundReview } from "../app/contract";
import { agentName, assign, button, type Child, enable, fill, h, svg } from "../app/dom";
import { count, whole } from "../app/format";
import { chanceText, marginText } from "./estimates";
import { hueOf, percentage, Plot } from "./plot";
import { type Swing, swingIcon, type SwingKind, swingLine, swingsOf } from "./swings";

/** A press this many pixels from a mark is meant for it. */
const reach = 9;

const tallies: [SwingKind, (total: number) => string][] = [
  ["mistake", (total) => count(total, "mistake")],
  ["lucky", (total) => `${whole(total)} lucky`],
  ["unlucky", (total) => `${whole(total)} unlucky`],
];

/** A graph of each seat's chance through one round, which is also a slider for its moments. */
export class Chances {
  private readonly drawing = svg("g", {});
  private readonly marks = svg("g", {});
  private readonly pointer = svg("line", { class: "pointer", y2: "100%" });
  private readonly dot = svg("circle", { r: 3.5 });
  private readonly cursor = svg("svg", { class: "cursor" }, svg("line", { y2: "100%" }), this.dot);
  private readonly canvas = svg(
    "svg",
    { "aria-hidden": "true" },
    this.drawing,
    this.pointer,
    this.cursor,
    this.marks,
  );
  private readonly tip = h("div", { class: "panel tip", hidden: true, "aria-hidden": "true" });
  private readonly slider = h(
    "div",
    { class: "plot", role: "slider", tabindex: 0, "aria-label": "Chances through the round" },
    this.canvas,
    this.tip,
  );
  private readonly notice = h("div", { class: "plot-notice muted", role: "status" });
  private readonly title = h("h2");
  private readonly tallies = h("div", { class: "tallies", role: "group", "aria-label": "Marks" });
  private readonly seats: { element: HTMLElement; figure: HTMLElement }[];
  readonly element: HTMLElement;
  private moments: ReviewedMoment[] = [];
  private swings: Swing[] = [];
  private plot = new Plot([], 0);
  private lowest = 0;
  private viewer: number | null = null;
  private now = 0;

  constructor(
    private readonly agents: string[],
    private readonly seek: (moment: number) => void,
  ) {
    this.seats = agents.map((agent, seat) => {
      const figure = h("span", "figure");
      const title = `Put ${agent} at the bottom of the graph`;
      const element = button(
        { class: "tint", "--hue": hueOf(seat), "data-seat": seat, title },
        () => this.stack(seat),
        h("span", "swatch", String(seat)),
        agentName(agent),
        figure,
      );
      return { element, figure };
    });
    const yardstick = h("p", "muted", "Yardstick: ", h("code", {}, "expert"));
    this.element = h(
      "section",
      { class: "panel chances", "aria-label": "Chances", "data-crowded": agents.length > 4 },
      h("div", "chances-heading", this.title, yardstick, this.tallies),
      this.slider,
      this.notice,
      h(
        "div",
        { class: "chance-seats", role: "group", "aria-label": "Each seat's chance" },
        this.seats.map(({ element }) => element),
      ),
    );
    this.listen();
    this.clear();
  }

  /** Draws a round. Follow it with `show`. */
  draw(review: RoundReview): void {
    const { round, seat, moments } = review;
    this.moments = moments;
    this.swings = swingsOf(review);
    const part = review.whole ? "" : ", in part";
    fill(this.title, `Chance of winning round ${round}${part}`);
    fill(
      this.tallies,
      tallies.map(([kind, words]) => this.tally(kind, words)),
    );
    assign(this.element, { "data-round": round, "data-viewer": seat ?? "all" });
    assign(this.slider, {
      hidden: false,
      "aria-valuemin": moments[0]?.moment,
      "aria-valuemax": moments[moments.length - 1]?.moment,
    });
    this.notice.hidden = true;
    const lowest = seat === this.viewer ? this.lowest : (seat ?? 0);
    this.viewer = seat;
    this.stack(lowest);
  }

  /** Shows these words in place of a graph. */
  clear(...notice: Child[]): void {
    this.moments = this.swings = [];
    fill(this.title, "Chance of winning the round");
    fill(this.tallies);
    fill(this.notice, notice);
    assign(this.element, { "data-round": undefined, "data-viewer": undefined });
    this.slider.hidden = this.tip.hidden = true;
    this.notice.hidden = false;
    this.show(this.now);
  }

  /** Moves the cursor to a moment of the match. */
  show(moment: number): void {
    this.now = moment;
    const at = this.at(moment);
    this.seats.forEach(({ figure }, seat) => fill(figure, at && estimate(at, seat)));
    assign(this.cursor, { visibility: !at && "hidden" });
    if (!at) return;
    assign(this.cursor, { x: percentage(this.plot.across(moment)) });
    assign(this.dot, { cy: this.plot.edgeAt(at) });
    const { lowest, agents } = this;
    const chance = `${chanceText(at.chances[lowest] ?? 0)} ${marginText(at.errors[lowest] ?? 0)}`;
    const swings = this.swingsAt(moment).map(({ seat, text }) => `${agents[seat]}: ${text}`);
    const words = [`Moment ${moment}`, `${agents[lowest]} ${chance}`.trim(), ...swings];
    assign(this.slider, { "aria-valuenow": moment, "aria-valuetext": words.join(". ") });
  }

  /** What is marked at a moment. */
  swingsAt(moment: number): Swing[] {
    return this.swings.filter((swing) => swing.moment === moment);
  }

  private at(moment: number): ReviewedMoment | undefined {
    return this.moments[moment - (this.moments[0]?.moment ?? 0)];
  }

  private stack(lowest: number): void {
    this.lowest = lowest;
    const plot = (this.plot = new Plot(this.moments, lowest));
    const paired = ({ moment, seat }: Swing): boolean =>
      this.swingsAt(moment).filter((other) => other.seat === seat).length > 1;
    fill(this.drawing, plot.bands(), plot.labels());
    fill(
      this.marks,
      this.swings.map((swing) => plot.mark(swing, paired(swing))),
    );
    this.seats.forEach(({ element }, seat) =>
      assign(element, { "aria-pressed": String(seat === lowest) }),
    );
    this.show(this.now);
  }

  /** Each press goes to the next mark of the kind, and from the last to the first. */
  private tally(kind: SwingKind, words: (total: number) => string): HTMLElement {
    const all = this.swings.filter((swing) => swing.kind === kind);
    const press = (): void => {
      const next = all.find(({ moment }) => moment > this.now) ?? all[0];
      if (next) this.seek(next.moment);
    };
    const attributes = { class: "quiet", title: "Go to the next" };
    const element = button(attributes, press, swingIcon(kind), words(all.length));
    enable(element, all.length > 0);
    return element;
  }

  private listen(): void {
    const { slider } = this;
    slider.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      slider.setPointerCapture(event.pointerId);
      this.seek(this.under(event, reach));
    });
    slider.addEventListener("pointermove", (event) => {
      const dragging = slider.hasPointerCapture(event.pointerId);
      const moment = this.under(event, dragging ? 0 : reach);
      // A finger that only wavers must not slip off the mark that it pressed.
      if (dragging && this.under(event, reach / 2) !== this.now) this.seek(moment);
      this.point(dragging ? undefined : this.at(moment));
    });
    slider.addEventListener("pointerleave", () => this.point());
    slider.addEventListener("keydown", (event) => {
      const moment = this.targetOf(event.key);
      if (moment === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      if (this.at(moment)) this.seek(moment);
    });
  }

  private targetOf(key: string): number | undefined {
    const { now, moments } = this;
    const marked = this.swings.map(({ moment }) => moment);
    return {
      ArrowLeft: now - 1,
      ArrowDown: now - 1,
      ArrowRight: now + 1,
      ArrowUp: now + 1,
      PageUp: marked.filter((moment) => moment < now).pop() ?? now,
      PageDown: marked.find((moment) => moment > now) ?? now,
      Home: moments[0]?.moment,
      End: moments[moments.length - 1]?.moment,
    }[key];
  }

  /** The moment of the nearest mark within so many pixels, or else the one under the pointer. */
  private under({ clientX, clientY }: PointerEvent, pixels: number): number {
    const { left, top, width, height } = this.slider.getBoundingClientRect();
    const [near] = ([...this.marks.children] as SVGSVGElement[])
      .map(({ x, y, dataset }) => ({
        moment: Number(dataset.moment),
        distance: Math.hypot(
          left + (width * x.baseVal.valueInSpecifiedUnits) / 100 - clientX,
          top + (height * y.baseVal.valueInSpecifiedUnits) / 100 - clientY,
        ),
      }))
      .filter(({ distance }) => distance < pixels)
      .sort((one, other) => one.distance - other.distance);
    const across = Math.min(Math.max((clientX - left) / width, 0), 1);
    const index = Math.round(across * (this.moments.length - 1));
    return near?.moment ?? this.moments[index]?.moment ?? this.now;
  }

  /** Tells of the moment that a mouse is over. */
  private point(at?: ReviewedMoment): void {
    this.tip.hidden = !at;
    assign(this.pointer, { "data-shown": at !== undefined });
    if (!at) return;
    const across = this.plot.across(at.moment);
    assign(this.pointer, { x1: percentage(across), x2: percentage(across) });
    assign(this.tip, { "--at": across, "data-late": across > 0.5 });
    fill(
      this.tip,
      h("p", "muted", `Moment ${whole(at.moment)}`),
      h("p", {}, agentName(this.agents[this.lowest]), " ", estimate(at, this.lowest)),
      this.swingsAt(at.moment).map((swing) => swingLine(this.agents, swing)),
    );
  }
}

function estimate({ chances, errors }: ReviewedMoment, seat: number): Child {
  const margin = h("span", "margin", marginText(errors[seat] ?? 0));
  return [h("strong", {}, chanceText(chances[seat] ?? 0)), " ", margin];
}
