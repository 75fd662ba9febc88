import type { Moment, Outline } from "../app/contract";
import { assign, button, enable, fill, h } from "../app/dom";
import { whole } from "../app/format";
import { type Icon, icon } from "../app/icons";
import { type Player, speeds } from "./player";
import { Timeline } from "./timeline";

/** The slider and the buttons under the table. */
export class Controls {
  readonly element: HTMLElement;
  readonly timeline: Timeline;
  private readonly play = button({ class: "primary square" }, () => this.player.toggle());
  private readonly backward = [
    control("earlier", "Previous round", () => this.stepRound(-1)),
    control("back", "Previous moment", () => this.step(-1)),
  ];
  private readonly onward = [
    control("forward", "Next moment", () => this.step(1)),
    control("later", "Next round", () => this.stepRound(1)),
  ];
  private readonly speed = h(
    "select",
    { "aria-label": "Speed", title: "Speed" },
    speeds.map((value) => h("option", { value }, `${value}×`)),
  );
  private readonly round = h("input", { type: "number", min: 1, "aria-label": "Round" });
  private readonly counter = h("span", "counter");

  constructor(
    private readonly outline: Outline,
    private readonly player: Player,
    reviewSwitch: HTMLElement,
  ) {
    const { rounds } = outline;
    this.timeline = new Timeline(outline, (moment) => player.seek(moment));
    this.speed.addEventListener("change", () => player.setSpeed(Number(this.speed.value)));
    assign(this.round, { max: rounds.length, "--digits": String(rounds.length).length });
    this.round.addEventListener("focus", () => player.pause());
    this.round.addEventListener("change", () => {
      const round = Math.min(Math.max(Math.trunc(this.round.valueAsNumber), 1), rounds.length);
      player.seek(rounds[round - 1]?.moment ?? player.position);
    });
    this.element = h(
      "section",
      { class: "panel controls", "aria-label": "Playback" },
      this.timeline.element,
      h("div", "transport", this.backward, this.play, this.onward, this.speed, reviewSwitch),
      h(
        "div",
        "place",
        h("span", {}, "Round ", this.round, ` of ${whole(rounds.length)}`),
        this.counter,
      ),
      this.timeline.legend,
    );
    this.showPlayback();
  }

  show(moment: Moment): void {
    this.timeline.show(moment);
    this.round.valueAsNumber = moment.round;
    fill(this.counter, `Moment ${whole(moment.moment)} of ${whole(this.player.last)}`);
    for (const element of this.backward) enable(element, moment.moment > 0);
    for (const element of this.onward) enable(element, moment.moment < this.player.last);
  }

  showPlayback(): void {
    const { playing, speed } = this.player;
    const label = playing ? "Pause" : "Play";
    assign(this.play, { "aria-label": label, title: label });
    fill(this.play, icon(playing ? "pause" : "play"));
    this.speed.value = String(speed);
  }

  step(direction: number): void {
    this.player.seek(this.player.position + direction);
  }

  /** Back goes to the start of this round first. On from the last round goes to the end. */
  stepRound(direction: number): void {
    const { position, last } = this.player;
    const starts = this.outline.rounds
      .map(({ moment }) => moment)
      .filter((moment) => (moment - position) * direction > 0);
    this.player.seek(direction > 0 ? (starts[0] ?? last) : (starts.pop() ?? 0));
  }

  stepMark(direction: number): void {
    const { position } = this.player;
    this.player.seek(this.timeline.markFrom(position, direction) ?? position);
  }

  stepSpeed(direction: number): void {
    const { speed } = this.player;
    this.player.setSpeed(speeds[speeds.indexOf(speed) + direction] ?? speed);
  }
}

export function control(name: Icon, label: string, onClick: () => void): HTMLElement {
  return button({ class: "square", "aria-label": label, title: label }, onClick, icon(name));
}
