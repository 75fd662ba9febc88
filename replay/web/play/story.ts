import type { GameEvent, Moment } from "../app/contract";
import { h } from "../app/dom";
import { spoken } from "../cards/notation";
import { sentence } from "../match/transcript";
import { type GameState, ownSeat, seatNames } from "./routes";

const newsKept = 8;
const linesKept = 1000;

const irregular: Record<string, string> = {
  is: "are",
  does: "do",
  goes: "go",
  passes: "pass",
  catches: "catch",
};
const verbs = /^\w+(?=[ ,]|$)|(?<=(?:,|and) )is\b/g;

/** The referee tells of every seat in the third person, and "You" needs the second. */
function addressed(event: GameEvent): GameEvent {
  if (event.seat !== ownSeat) return event;
  return {
    ...event,
    text: event.text.replace(verbs, (verb) => irregular[verb] ?? verb.slice(0, -1)),
  };
}

/** Who has won the round that ends at this moment, or with the last one, the game. */
export function outcome(state: GameState, moment: number, round: number): string {
  const { ranks, rounds, moments } = state.outline;
  const names = seatNames(state);
  const wins = (seat: number): string =>
    seat === ownSeat ? "You win" : seat < 0 ? "Nobody wins" : `\u2068${names[seat]}\u2069 wins`;
  if (!ranks || moment < moments - 1) {
    return `${wins(rounds[round - 1]?.winner ?? -1)} round ${round}.`;
  }
  const winner = ranks.indexOf(1);
  return winner === ranks.lastIndexOf(1) ? `${wins(winner)} the game.` : "The game is tied.";
}

/** What has happened: the last of it on the table, all of it in a panel, and aloud. */
export class Story {
  readonly news = h("div", { class: "news", "aria-hidden": "true" });
  private readonly lines = h("div", { class: "scroller", tabindex: 0 });
  private readonly speaker = h("div", { class: "unseen", role: "log" });
  readonly element = h(
    "section",
    { class: "panel transcript", "aria-label": "Transcript" },
    h("h2", {}, "Transcript"),
    this.lines,
    this.speaker,
  );

  constructor(private readonly names: string[]) {}

  add({ events, round }: Moment, aloud: boolean): void {
    const told = events
      .filter(({ kind, seat }) => kind !== "ranked" && (kind !== "dealt" || seat === ownSeat))
      .map(addressed);
    if (told.length === 0) return;
    if (told.some(({ kind }) => kind === "round_began")) {
      this.lines.append(h("h3", {}, `Round ${round}`));
      this.news.replaceChildren();
    }
    const { scrollHeight, scrollTop, clientHeight } = this.lines;
    const entry = (events: GameEvent[]): HTMLElement =>
      h(
        "div",
        {},
        events.map((event) => sentence(this.names, event)),
      );
    append(this.lines, entry(told), linesKept);
    append(this.news, entry(told.filter(({ kind }) => kind !== "dealt")), newsKept);
    if (scrollHeight - scrollTop - clientHeight < 60) this.showEnd();
    if (!aloud) return;
    this.say(told.map(({ seat, text }) => `${this.names[seat ?? -1] ?? ""} ${text}.`).join(" "));
  }

  showEnd(): void {
    this.lines.scrollTop = this.lines.scrollHeight;
  }

  /** For a screen reader, which reads these in turn. */
  say(text: string): void {
    // A card is known only between spaces or commas.
    const words = text.split(".").map(spoken).join(".");
    append(this.speaker, h("p", {}, words.trim()), newsKept);
  }
}

function append(parent: HTMLElement, child: HTMLElement, most: number): void {
  parent.append(child);
  while (parent.children.length > most) parent.firstElementChild?.remove();
}
