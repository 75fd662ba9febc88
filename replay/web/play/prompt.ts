import { assign, button, type Child, fill, h } from "../app/dom";
import { count } from "../app/format";
import { colourLabel, illustrated } from "../cards/drawing";
import { cardsIn, type Colour, colourNames } from "../cards/notation";
import { OwnHand } from "./hand";
import type { Question } from "./routes";

/** In milliseconds. */
const refusalTime = 4000;

/** The cards that an answer lays, as the hand has them. */
function laidBy(answer: string): string[] {
  return cardsIn(answer).map(({ text }) => text.split(":")[0] ?? "");
}

/** A button that its key presses too. */
export function choice(key: string, onClick: () => void, ...label: Child[]): HTMLElement {
  return button({ class: "primary", "aria-keyshortcuts": key }, onClick, label);
}

/** Puts the referee's question to the person, and makes an answer of what they press. */
export class Prompt {
  readonly hand = new OwnHand((index) => this.pick(index));
  private readonly text = h("p", "asking");
  private readonly refusal = h("p", { class: "refused", role: "alert" });
  private readonly choices = h("div", "choices");
  private readonly uno = button(
    { class: "call", "aria-keyshortcuts": "u", title: "Call UNO with the next cards you play" },
    () => this.call(!this.calling),
    "UNO!",
  );
  private readonly hint = button({ "aria-keyshortcuts": "h" }, () => this.onHint(), "Hint");
  readonly element = h(
    "section",
    { class: "panel prompt", "aria-label": "Your move" },
    h("div", "prompt-words", this.text, this.refusal),
    h("div", "prompt-buttons", this.choices, h("div", "aids", this.uno, this.hint)),
  );
  question: Question | null = null;
  private held: string[] = [];
  /** The indices of the cards that wait for a colour, or for more cards. */
  private chosen: number[] = [];
  private hinted: string[] = [];
  private calling = false;
  private lasting = false;
  private refusalTimer?: number;

  constructor(
    private readonly names: string[],
    private readonly onAnswer: (answer: string) => void,
    private readonly onHint: () => void,
  ) {
    this.call(false);
  }

  /** Closes any question, and shows this instead. */
  tell(text: Child, ...choices: Child[]): void {
    this.question = null;
    assign(this.element, { "data-question": false });
    assign(this.uno, { "data-due": false });
    assign(this.hint, { "aria-disabled": "true" });
    this.hand.offer();
    fill(this.text, text);
    fill(this.choices, choices);
  }

  ask(question: Question): void {
    this.question = question;
    this.held = laidBy(question.view.hand);
    this.hinted = [];
    if (!this.lasting) this.refuse();
    assign(this.element, { "data-question": question.moment });
    assign(this.hint, { "aria-disabled": "false" });
    this.cancel();
  }

  /** Says why nothing has changed. If it is `lasting`, the next question does not take it down. */
  refuse(why: Child = null, lasting = false): void {
    fill(this.refusal, why);
    this.lasting = lasting;
    clearTimeout(this.refusalTimer);
    if (why) this.refusalTimer = setTimeout(() => this.refuse(), refusalTime);
  }

  /** Marks the cards of the best answer. */
  suggest(answer: string): void {
    this.hinted = laidBy(answer);
    this.draw();
  }

  /** Takes back the cards that are chosen. */
  cancel(): void {
    this.chosen = [];
    this.draw();
  }

  call(calling: boolean): void {
    this.calling = calling;
    assign(this.uno, { "aria-pressed": String(calling) });
  }

  /** What is asked, with the cards in the referee's notation. */
  get words(): string {
    return this.question ? this.wordsOf(this.question) : "";
  }

  /** The cards and buttons that would answer, in their order on the page. */
  get stops(): HTMLElement[] {
    const cards = this.hand.element.querySelectorAll<HTMLElement>('[aria-disabled="false"]');
    return [...cards, ...this.choices.querySelectorAll("button")];
  }

  /** For the draw pile. Where no card may be drawn, the referee says why. */
  drawCard(): void {
    this.answer(this.question?.legal.includes("accept") ? "accept" : "draw");
  }

  private get cards(): string[] {
    return this.chosen.map((index) => this.held[index] ?? "");
  }

  private answer(text: string): void {
    if (!this.question) return this.refuse("It is not your turn.");
    this.refuse();
    this.onAnswer(this.calling && laidBy(text).length > 0 ? `${text} uno` : text);
  }

  /** The first legal answer that lays the card, without its call. */
  private laying(card: string): string | undefined {
    return this.question?.legal.find((text) => laidBy(text)[0] === card)?.replace(/ uno$/, "");
  }

  private follows(card: string): boolean {
    return this.question?.followers[this.cards[0] ?? ""]?.includes(card) ?? false;
  }

  private pick(index: number): void {
    const card = this.held[index] ?? "";
    const legal = this.laying(card);
    if (!this.question) return this.refuse("It is not your turn.");
    this.refuse();
    if (this.chosen.includes(index)) this.chosen.length = this.chosen.indexOf(index);
    else if (this.follows(card)) this.chosen.push(index);
    else if (legal && (legal.includes(":") || this.question.followers[card])) this.chosen = [index];
    else {
      // If it is not legal, the referee says why.
      return this.answer(legal ?? `${this.question.prompt === "window" ? "cut" : "play"} ${card}`);
    }
    this.draw();
    if (this.naming) this.choices.querySelector("button")?.focus({ preventScroll: true });
  }

  private get naming(): boolean {
    return this.cards[0]?.startsWith("W") ?? false;
  }

  private draw(): void {
    const { question, held, chosen } = this;
    if (!question) return;
    this.hand.offer((index) => {
      const card = held[index] ?? "";
      const open = chosen.length > 0 ? this.follows(card) : this.laying(card) !== undefined;
      const place = chosen.indexOf(index) + 1;
      return { playable: open || place > 0, place, hinted: this.hinted.includes(card) };
    });
    assign(this.uno, { "data-due": held.length - Math.max(chosen.length, 1) === 1 });
    const focused = this.choices.contains(document.activeElement);
    fill(this.text, illustrated(this.words));
    fill(this.choices, this.choicesOf(question));
    if (focused) this.stops[0]?.focus({ preventScroll: true });
  }

  private wordsOf({ prompt, view, legal, bluff }: Question): string {
    const playable = legal.some((text) => laidBy(text).length > 0);
    const player = `\u2068${this.names[view.player]}\u2069`;
    if (this.naming) {
      const risk = bluff && this.cards[0] === "W+4" ? " A challenge would find a bluff." : "";
      return `Name a colour.${risk}`;
    }
    if (this.chosen.length > 0) return "Add any more of that rank. The last goes on top.";
    if (prompt === "colour") return "Name the first colour.";
    if (prompt === "drawn") return `You drew ${view.drawn}, which you may play.`;
    if (prompt === "turn")
      return `Your turn. ${playable ? "Play a card, or draw." : "No card fits."}`;
    if (prompt === "window") {
      if (!view.catchable) return `You hold the same card as ${player} played. Cut in?`;
      return `${player} did not call UNO.${playable ? " You may also cut in." : ""}`;
    }
    const ways = [playable && "play on it", legal.includes("challenge") && "challenge"];
    const or = ways.filter(Boolean).join(", or ");
    return `You face a draw of ${view.pending}.${or ? ` You may ${or}.` : ""}`;
  }

  private choicesOf({ prompt, view, legal }: Question): Child {
    const { cards } = this;
    const back = button({ "aria-keyshortcuts": "Escape" }, () => this.cancel(), "Back");
    if (this.naming) return [this.colours(`play ${cards[0]}:`), back];
    if (prompt === "colour") return this.colours("colour ");
    if (cards.length > 0) {
      const play = (): void => this.answer(`play ${cards.join(" ")}`);
      return [choice("l", play, `Lay ${count(cards.length, "card")}`), back];
    }
    const buttons: Record<string, [key: string, label: string] | undefined> = {
      draw: ["d", "Draw a card"],
      accept: ["d", `Draw ${view.pending}`],
      challenge: ["c", "Challenge"],
      catch: ["c", "Catch"],
      cut: ["x", "Cut in"],
      "catch cut": ["z", "Catch and cut in"],
      pass: ["p", prompt === "drawn" ? "Keep it" : "Pass"],
    };
    const playDrawn = (): void => this.pick(this.held.indexOf(view.drawn));
    return [
      prompt === "drawn" && choice("l", playDrawn, "Play it"),
      legal.map((text) => {
        const [key = "", label] = buttons[/^(catch cut|\w+)/.exec(text)?.[0] ?? ""] ?? [];
        const plain = legal.length > 1 && ["draw", "accept", "pass"].includes(text);
        const attributes = { class: !plain && "primary", "aria-keyshortcuts": key };
        return label && button(attributes, () => this.answer(text.replace(/ uno$/, "")), label);
      }),
    ];
  }

  private colours(start: string): Child {
    return (Object.keys(colourNames) as Colour[]).map((colour) =>
      button(
        { class: `naming colour-${colour}`, "aria-keyshortcuts": colour.toLowerCase() },
        () => this.answer(start + colour),
        colourLabel(colour),
      ),
    );
  }
}
