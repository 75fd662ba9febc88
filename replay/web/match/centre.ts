import type { Moment, Outline } from "../app/contract";
import { agentName, assign, type Child, fill, h, unseen } from "../app/dom";
import { whole } from "../app/format";
import { icon } from "../app/icons";
import { back, colourLabel, face } from "../cards/drawing";
import { cardsIn, parseColour } from "../cards/notation";

/** The middle of the table: the piles, and the state of play. */
export class Centre {
  readonly drawPile = h("div", "pile draw-pile", back());
  readonly discards = h("div", "pile discards");
  private readonly left = h("span", "pile-label");
  private readonly state = h("div", "state");
  readonly element = h(
    "div",
    { class: "centre", role: "group", "aria-label": "Piles" },
    h("div", {}, this.drawPile, this.left),
    h("div", {}, this.discards, h("span", "pile-label", "Top card")),
    this.state,
  );
  private top = "";

  constructor(private readonly outline: Outline) {}

  /** With `covering`, the last top card stays in sight while the new one lands on it. */
  show(moment: Moment, covering: boolean): void {
    const colour = parseColour(moment.colour);
    const covered = covering ? cardsIn(this.top).map(face) : [];
    for (const card of covered) assign(card, { "aria-hidden": "true", "data-card": undefined });
    this.top = moment.top;

    assign(this.element, { class: `centre colour-${colour ?? "W"}` });
    assign(this.drawPile, { "data-empty": moment.draw_pile_size === 0 });
    fill(this.left, `${whole(moment.draw_pile_size)} left`, unseen(" to draw"));
    fill(this.discards, covered, cardsIn(moment.top).map(face));
    if (moment.prompt === "over") return fill(this.state, this.result(moment));
    fill(
      this.state,
      colour ? colourLabel(colour) : h("span", "colour-label colour-W", "no colour"),
      h(
        "span",
        { class: "direction", "data-direction": moment.direction },
        icon("clockwise"),
        moment.direction > 0 ? "clockwise" : "anticlockwise",
      ),
      moment.pending > 0 && h("span", "pending", `+${moment.pending} pending`),
    );
  }

  private result({ moment, round }: Moment): Child {
    const { agents, ranks, rounds, moments } = this.outline;
    if (ranks && moment === moments - 1) {
      const [winner, ...level] = agents.filter((_, seat) => ranks[seat] === 1);
      const text = level.length ? "The match is tied" : [agentName(winner), " wins the match"];
      return h("p", "result", text);
    }
    const winner = agents[rounds[round - 1]?.winner ?? -1];
    const text = winner
      ? [agentName(winner), ` wins round ${round}`]
      : `Nobody wins round ${round}`;
    return h("p", "result", text);
  }
}
