import type { Decision, Moment, ReviewedDecision } from "../app/contract";
import { agentName, fill, h, unseen } from "../app/dom";
import { duration } from "../app/format";
import { action, answerList } from "./answers";
import { type Swing, swingLine } from "./swings";

const questions: Record<string, string> = {
  colour: "Asked to name a colour",
  turn: "Asked to play or draw",
  drawn: "Asked about the card drawn",
  penalty: "Asked about the pending draw",
  window: "Asked to catch or cut",
  over: "Nobody is asked",
};

/** What the referee asks at this moment, and what comes back. */
export class Decisions {
  private readonly heading = h("h2");
  private readonly list = h("div", { class: "scroller", tabindex: 0 });
  readonly element = h(
    "section",
    { class: "panel decisions", "aria-label": "Decisions" },
    this.heading,
    this.list,
  );

  constructor(private readonly agents: string[]) {}

  show(
    { prompt, decisions, asked }: Moment,
    allHands: boolean,
    reviewed: ReviewedDecision[] = [],
    luck: Swing[] = [],
  ): void {
    fill(this.heading, questions[prompt] ?? prompt);
    const others = asked.filter((seat) => !decisions.some((decision) => decision.seat === seat));
    const who = others.length > 1 ? "the other seats" : agentName(this.agents[others[0] ?? -1]);
    fill(
      this.list,
      luck.map((swing) => swingLine(this.agents, swing)),
      [...decisions]
        .sort((one, other) => interest(other) - interest(one))
        .map((decision) =>
          this.entry(
            decision,
            reviewed.find(({ seat }) => seat === decision.seat),
          ),
        ),
      others.length > 0 &&
        h("p", "muted", allHands ? "The log has no answer from " : "Known only to ", who, "."),
      prompt === "over" && h("p", "muted", "The round is over."),
    );
    this.list.scrollTop = 0;
  }

  private entry(decision: Decision, review?: ReviewedDecision): HTMLElement {
    const { seat, legal, answer, think_ms, note, fault, reason, by_referee } = decision;
    const time = by_referee ? "by the referee" : think_ms > 0 ? duration(think_ms) : "not timed";
    return h(
      "div",
      { class: "decision", "data-seat": seat },
      h(
        "p",
        "decision-heading",
        agentName(this.agents[seat]),
        h("span", fault ? "answer refused" : "answer", unseen("answers "), action(answer)),
        h("span", "think", time),
      ),
      reason && h("p", "fault", `Fault: ${reason}`),
      note && h("p", { class: "note", dir: "auto", title: "The bot's note" }, note),
      review
        ? answerList(review)
        : h(
            "ul",
            { class: "legal", "aria-label": "Legal answers" },
            legal.map((text) => h("li", { "data-given": text === answer }, action(text))),
          ),
    );
  }
}

/** In a window, the one seat that did something should not be below eight that passed. */
function interest({ answer, fault, note, legal }: Decision): number {
  return fault || answer !== "pass" ? 2 : note || legal.length > 1 ? 1 : 0;
}
