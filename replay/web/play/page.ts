import { link } from "../app/address";
import type { GameEvent, Moment } from "../app/contract";
import { assign, button, fill, h } from "../app/dom";
import { reason } from "../app/errors";
import { whole } from "../app/format";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { withStorage } from "../app/storage";
import { cardsIn, colourNames, parseColour, spoken } from "../cards/notation";
import { action, answerList } from "../match/answers";
import { control } from "../match/controls";
import { Hand } from "../match/hand";
import { bindKeys, keysDialog, type Shortcut } from "../match/keys";
import { Table } from "../match/table";
import { Feed, type Watcher } from "./feed";
import { againButton, stop } from "./leaving";
import { choice, Prompt } from "./prompt";
import { type GameState, loadGame, loadHint, ownSeat, post, seatNames } from "./routes";
import { outcome, Story } from "./story";

/** Milliseconds on each move. */
const paces = { Slow: 1900, Steady: 1000, Fast: 450, Instant: 0 };
const paceKey = "unoref.pace";
const glideTime = 400;
const answersInHint = 6;

export async function openGame(_: string[], signal: AbortSignal): Promise<Page> {
  let state = await loadGame(signal);
  // From the end of the round before, which a reload may have cut short.
  const from = Math.max((state.outline.rounds.slice(-1)[0]?.moment ?? 0) - 1, 0);
  const past: Moment[] = [];
  do {
    state = await loadGame(signal, from + past.length);
    past.push(...state.moments);
  } while (from + past.length < state.outline.moments);
  // Nobody has seen the moves that came before the person's first.
  const fresh = from === 0 && !state.outline.complete && past.every((one) => !one.decisions.length);
  return new GamePage({ ...state, moments: past }, fresh ? 0 : from + past.length - 1, signal);
}

/** In rows, in place of the viewer's ring. */
function botSeating(bots: number): Record<string, number | boolean> {
  const [wide, narrow] = [Math.ceil(bots / 5), Math.ceil(bots / 3)];
  return {
    "--wide-bot-rows": wide,
    "--wide-across": Math.ceil(bots / wide),
    "--narrow-bot-rows": narrow,
    "--narrow-across": Math.ceil(bots / narrow),
    "data-many": bots > 3,
    "data-crowded": false,
  };
}

/** Joins the viewer's table to the person's answers. */
class GamePage implements Page, Watcher {
  readonly element: HTMLElement;
  private readonly names: string[];
  private readonly feed: Feed;
  private readonly table: Table;
  private readonly prompt: Prompt;
  private readonly story: Story;
  private readonly title = h("h1");
  private readonly pace = h(
    "select",
    { "aria-label": "Pace", title: "How fast the bots' moves are shown" },
    Object.entries(paces).map(([name, value]) => h("option", { value }, name)),
  );
  private readonly dialog = h("dialog", "panel game-dialog");
  private shown?: Moment;
  private recent: GameEvent[] = [];
  /** The moment of the last question that was put. */
  private asked = -1;
  private sending = false;
  private started = false;

  /** `first` is the moment to show first. Those before it go straight into the transcript. */
  constructor(
    private state: GameState,
    private readonly first: number,
    private readonly signal: AbortSignal,
  ) {
    this.names = seatNames(state);
    this.feed = new Feed(this, signal);
    this.story = new Story(this.names);
    const onAnswer = (answer: string): void => void this.send(answer);
    this.prompt = new Prompt(this.names, onAnswer, () => void this.hint());
    this.table = new Table({ ...state.outline, agents: this.names }, (seat) =>
      seat === ownSeat ? this.prompt.hand : new Hand(),
    );
    assign(this.table.element, botSeating(this.names.length - 1));
    this.table.element.append(this.story.news);
    this.table.element
      .querySelector(".draw-pile")
      ?.addEventListener("click", () => this.prompt.drawCard());

    const shortcuts = this.shortcuts(() => help.showModal());
    const help = keysDialog(shortcuts);
    bindKeys(shortcuts, signal);
    this.element = h(
      "div",
      "match game",
      h("div", "stage", this.heading(help), this.table.element, this.prompt.element),
      h("div", "side", this.story.element),
      help,
      this.dialog,
    );
    addEventListener("resize", () => this.table.refit(), { signal });
  }

  get beat(): number {
    return Number(this.pace.value);
  }

  show(): Promise<void> {
    setTitle("Your game");
    if (this.started) {
      this.feed.wake();
    } else {
      this.started = true;
      const past = this.state.moments.filter(({ moment }) => moment < this.first);
      for (const moment of past) this.story.add(moment, false);
      void this.feed.follow(this.state, this.first);
    }
    return Promise.resolve();
  }

  async onMoment(moment: Moment, state: GameState): Promise<void> {
    this.state = state;
    if (moment.events.length > 0) this.recent = moment.events;
    const onward = this.shown !== undefined && this.beat > 0;
    this.shown = moment;
    this.dialog.close();
    this.story.add(moment, true);
    this.table.show(moment, this.recent, onward ? Math.min(glideTime, this.beat / 2) : 0);
    const { max_rounds, target } = state.outline.rules;
    const length = max_rounds < 100 ? ` of ${max_rounds}` : `, to ${whole(target)}`;
    fill(this.title, `Round ${moment.round}`, h("span", "muted", length));
    if (moment.prompt === "over") return this.endRound(moment);
    const [due = ownSeat] = moment.prompt === "window" ? [] : moment.asked;
    if (moment.events.length > 0 || due !== ownSeat) {
      this.prompt.tell(
        due !== ownSeat && h("span", "muted", `\u2068${this.names[due]}\u2069 is to move.`),
      );
    }
  }

  onPresent({ question }: GameState): void {
    if (!question && this.prompt.question) this.prompt.tell("");
    if (!question || question.moment <= this.asked || !this.shown) return;
    this.asked = question.moment;
    this.prompt.ask(question);
    const colour = parseColour(this.shown.colour);
    const named = colour && this.shown.top.startsWith("W") ? ` as ${colourNames[colour]}` : "";
    const cards = new Set(question.legal.flatMap(cardsIn).map(({ text }) => text.split(":")[0]));
    const playable = cards.size > 0 ? ` Playable: ${[...cards].join(", ")}.` : "";
    this.story.say(`On ${this.shown.top}${named}. ${this.prompt.words}${playable}`);
    this.takeFocus();
  }

  private endRound({ moment, round }: Moment): Promise<void> {
    const { game, outline } = this.state;
    const text = outcome(this.state, moment, round);
    this.prompt.call(false);
    this.story.say(text);
    return new Promise((resolve) => {
      const last = outline.complete && moment === outline.moments - 1;
      const next = (): void => {
        if (last) location.hash = link("review");
        else this.prompt.tell("");
        this.feed.wake();
        resolve();
      };
      this.prompt.tell(
        h("strong", "outcome", text),
        choice("n", next, last ? "See your review" : "Next round"),
        last && againButton(game, this.signal, false),
      );
      this.takeFocus();
      if (last) resolve();
    });
  }

  /** Unless the person has put it on some other control. */
  private takeFocus(): void {
    const focused = document.activeElement;
    if (focused?.matches("body, main, .hand button, .prompt button")) {
      this.prompt.stops[0]?.focus({ preventScroll: true });
    }
  }

  private async send(answer: string): Promise<void> {
    const moment = this.prompt.question?.moment;
    if (this.sending) return this.prompt.refuse("You have answered that already.");
    this.sending = true;
    try {
      await post("answer", { game: this.state.game, moment, answer });
      if (cardsIn(answer).length > 0) this.prompt.call(false);
      if (this.prompt.question?.moment === moment) this.prompt.tell("");
    } catch (error) {
      const tried = action(answer.replace(/ uno$/, ""));
      this.prompt.refuse(["Cannot ", tried, `. ${reason(error)}`], true);
    }
    this.sending = false;
    this.feed.wake();
  }

  private async hint(): Promise<void> {
    const { question } = this.prompt;
    if (!question) return this.prompt.refuse("There is no decision to give a hint on.");
    try {
      const decision = await loadHint(this.state.game, question.moment, this.signal);
      if (this.prompt.question !== question) return;
      const answers = decision.answers.slice(0, answersInHint);
      const best = answers[0]?.answer ?? "";
      this.prompt.suggest(best);
      this.story.say(`Hint: ${spoken(best)}.`);
      this.openDialog("Hint", answerList({ ...decision, answers }), "Play the best", () => {
        void this.send(best);
      });
    } catch (error) {
      if (!this.signal.aborted) this.prompt.refuse(reason(error));
    }
  }

  private openDialog(title: string, body: HTMLElement, label: string, act: () => void): void {
    const close = (): void => this.dialog.close();
    const confirm = (): void => {
      close();
      act();
    };
    assign(this.dialog, { "aria-label": title });
    fill(
      this.dialog,
      h("h2", {}, title),
      body,
      h("div", "row", button({}, close, "Close"), button({ class: "primary" }, confirm, label)),
    );
    if (!this.dialog.open) this.dialog.showModal();
  }

  private heading(help: HTMLDialogElement): HTMLElement {
    this.pace.value = withStorage(() => localStorage.getItem(paceKey)) ?? "";
    this.pace.value ||= String(paces.Steady);
    this.pace.addEventListener("change", () =>
      withStorage(() => localStorage.setItem(paceKey, this.pace.value)),
    );
    const keys = control("keys", "Keys", () => help.showModal());
    keys.classList.add("needs-keyboard");
    const leave = (): void => {
      const { game, outline } = this.state;
      const text = "This ends the program. The game is saved, and the terminal says how to go on.";
      if (outline.complete) void stop(game, true);
      else this.openDialog("Stop?", h("p", {}, text), "Stop now", () => void stop(game, false));
    };
    return h(
      "div",
      "match-heading",
      this.title,
      h("p", "muted", this.state.outline.preset.replace(/, max_rounds=\d+/, "")),
      h("div", "row", this.pace, keys, button({}, leave, "Stop")),
    );
  }

  private shortcuts(showHelp: () => void): Shortcut[] {
    const press = (key: string) => (): void =>
      this.prompt.element.querySelector<HTMLElement>(`[aria-keyshortcuts="${key}"]`)?.click();
    const pressing = (help: string, ...keys: string[]): Shortcut => ({
      help,
      keys: Object.fromEntries(keys.map((key) => [key, press(key)])),
    });
    const move = (way: number) => (): void => {
      const { stops } = this.prompt;
      const at = stops.findIndex((stop) => stop === document.activeElement);
      stops[at < 0 ? 0 : (at + way + stops.length) % stops.length]?.focus();
    };
    return [
      {
        help: "Choose a legal move, for Enter",
        keys: { ArrowLeft: move(-1), ArrowRight: move(1) },
      },
      pressing("Draw", "d"),
      pressing("Lay the chosen cards, or the one drawn", "l"),
      pressing("Pass, or keep the card drawn", "p"),
      pressing("Name a colour", "r", "g", "b", "y"),
      pressing("Call UNO with your next play", "u"),
      pressing("Catch, or challenge", "c"),
      pressing("Cut in; catch and cut in", "x", "z"),
      pressing("Take back the chosen cards", "Escape"),
      pressing("Hint", "h"),
      pressing("Next round", "n"),
      { help: "This list", keys: { "?": showHelp } },
    ];
  }
}
