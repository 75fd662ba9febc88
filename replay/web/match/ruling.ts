import type { Decision, GameEvent, Moment } from "../app/contract";
import { agentName, type Child, fill, h } from "../app/dom";
import { illustrated } from "../cards/drawing";
import { cardsIn } from "../cards/notation";
import { sentence } from "./transcript";

const rulings = ["faulted", "forfeited", "challenge_won", "challenge_lost", "blocked"];
const mostCards = 10;

/** What the referee has just ruled, with its reason and its penalty, under the table. */
export class Ruling {
  readonly element = h("section", {
    class: "panel scroller ruling",
    "aria-label": "Ruling",
    tabindex: 0,
    hidden: true,
  });

  constructor(private readonly agents: string[]) {}

  /** `answered` are the decisions that led to the moment. */
  show({ events, decisions }: Moment, answered: Decision[]): void {
    const ruled = events.some(({ kind }) => rulings.includes(kind));
    const told = events
      .filter(({ kind }) => ruled && (kind === "drew" || rulings.includes(kind)))
      .map((event) => {
        const cause = answered.find(({ seat }) => event.kind === "faulted" && seat === event.seat);
        const answer = cause?.fault === "illegal" && [" (", quoted(cause), ")"];
        return sentence(this.agents, brief(event), answer);
      });
    const coming = decisions
      .filter(({ fault }) => fault)
      .map(({ seat, reason }) =>
        h("p", { "data-kind": "faulted" }, agentName(this.agents[seat]), ` will fault: ${reason}`),
      );
    fill(this.element, told, coming);
    this.element.hidden = told.length + coming.length === 0;
    this.element.scrollTop = 0;
  }
}

/** Counts the cards drawn, and those of a large hand, so that the reason stays in sight. */
function brief(event: GameEvent): GameEvent {
  const long = event.kind === "drew" || cardsIn(event.text).length > mostCards;
  return { ...event, text: long ? (event.public_text ?? event.text) : event.text };
}

function quoted({ answer }: Decision): Child {
  return ["its answer: ", illustrated(answer || "nothing")];
}
