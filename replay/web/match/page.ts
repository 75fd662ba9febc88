import { link, matchPath, numberIn, type Query, tournamentPath } from "../app/address";
import { fromFiles, get, offline } from "../app/api";
import { copyText } from "../app/clipboard";
import type { Moment, Outline } from "../app/contract";
import { assign, button, fill, h } from "../app/dom";
import { reason } from "../app/errors";
import { rewrite } from "../app/history";
import { icon } from "../app/icons";
import type { Page } from "../app/router";
import { backLink, setNotice, setTitle } from "../app/shell";
import { control, Controls } from "./controls";
import { Decisions } from "./decisions";
import { bindKeys, keysDialog, type Shortcut } from "./keys";
import { Moments } from "./moments";
import { type Audience, Player } from "./player";
import { Review } from "./review";
import { Ruling } from "./ruling";
import { Table } from "./table";
import { Transcript } from "./transcript";
import { seenBy, type Viewer } from "./viewpoint";

/** Browsers refuse to rewrite the address much more often than this, in milliseconds. */
const addressInterval = 350;
const glideTime = 450;

export async function openMatch(
  [tournament = "", match = ""]: string[],
  signal: AbortSignal,
): Promise<Page> {
  const path = matchPath(tournament, match);
  const outline = await get<Outline>(`api/${path}`, signal);
  return new MatchPage(tournament, path, outline, signal);
}

/** Joins the parts of the viewer to the player, and to the address. */
class MatchPage implements Page, Audience {
  readonly element: HTMLElement;
  private readonly moments: Moments;
  private readonly player: Player;
  private readonly table: Table;
  private readonly ruling: Ruling;
  private readonly controls: Controls;
  private readonly decisions: Decisions;
  private readonly transcript: Transcript;
  private readonly review: Review;
  private readonly reviewSwitch = button(
    { class: "review-switch", title: "Chances, luck and mistakes", hidden: fromFiles },
    () => this.toggleReview(),
    icon("graph"),
    h("span", {}, "Review"),
  );
  private readonly viewpoint = h("select", { "aria-label": "View" });
  private readonly copy = control("link", "Copy a link to this moment", () => void this.copyLink());
  private viewer: Viewer = null;
  private reviewing = false;
  private shown?: Moment;
  /** The query of the list that led here. */
  private list: Query = {};
  /** What the address last said, or would have in full. */
  private written = "";
  private addressTimer?: number;

  constructor(
    private readonly tournament: string,
    private readonly path: string,
    private readonly outline: Outline,
    private readonly signal: AbortSignal,
  ) {
    this.moments = new Moments(`api/${path}`, outline.moments, signal);
    this.player = new Player(this.moments, this);
    this.table = new Table(outline);
    this.ruling = new Ruling(outline.agents);
    this.controls = new Controls(outline, this.player, this.reviewSwitch);
    this.decisions = new Decisions(outline.agents);
    const seek = (to: number): void => this.player.seek(to);
    this.transcript = new Transcript(outline.agents, this.moments, seek);
    this.review = new Review(`api/${path}`, outline, seek, () => this.onReview(), signal);

    const shortcuts = this.shortcuts(() => help.showModal());
    const help = keysDialog(shortcuts);
    bindKeys(shortcuts, signal);
    this.element = h(
      "div",
      "match",
      h(
        "div",
        "stage",
        this.heading(help),
        [this.table, this.ruling, this.review.chances, this.controls].map((part) => part.element),
      ),
      h("div", "side", this.decisions.element, this.transcript.element),
      help,
    );

    addEventListener("resize", () => this.refit(), { signal });
    signal.addEventListener("abort", () => this.player.pause());
  }

  async show(query: URLSearchParams): Promise<void> {
    this.list = { ...Object.fromEntries(query), moment: null, seat: null, review: null };
    const href = link(tournamentPath(this.tournament), this.list);
    const parent = backLink(href, "Tournament");
    setTitle(`Match ${this.outline.match}`, !offline && parent);

    const moment = numberIn(query, "moment") ?? 0;
    const seat = numberIn(query, "seat");
    const review = query.get("review");
    this.written = link(this.path, { ...this.list, moment, seat, review });
    this.setReviewing(review === "true");
    const known = seat !== null && seat < this.outline.agents.length;
    this.setViewer(this.outline.seat ?? (known ? seat : null));
    this.player.pause();
    await this.player.go(moment);
    this.refit();
  }

  onMoment(moment: Moment, onward: boolean): void {
    if (this.signal.aborted) return;
    this.shown = moment;
    setNotice("");
    const seen = seenBy(this.viewer, moment);
    // The play that opened a window is still the news when the window has closed.
    const previous = this.moments.peek(moment.moment - 1);
    const before = previous && seenBy(this.viewer, previous);
    const recent = [...(before?.prompt === "window" ? before.events : []), ...seen.events];
    const { playing, speed } = this.player;

    // First, as the table takes the height that this leaves.
    this.ruling.show(seen, before?.decisions ?? []);
    this.table.show(seen, recent, onward ? glideTime / Math.max(1, playing ? speed : 1) : 0);
    this.controls.show(seen);
    this.showDecisions(seen);
    this.transcript.show(moment.moment, this.viewer);
    // Speech cannot keep up with anything faster.
    if (!playing) this.transcript.announce(seen);
    else if (speed < 1) this.transcript.announce({ ...seen, events: recent });
    this.updateAddress();
  }

  onPlayback(): void {
    this.controls.showPlayback();
  }

  onError(error: unknown): void {
    if (this.signal.aborted) return;
    if (this.shown) this.onMoment(this.shown, false);
    setNotice(`That part of the match did not load. ${reason(error)}`);
  }

  private showDecisions(seen: Moment): void {
    const { reviewing, review, viewer } = this;
    const reviewed = reviewing ? review.show(seen, viewer) : [];
    const luck = reviewing ? review.chances.swingsAt(seen.moment) : [];
    this.decisions.show(
      seen,
      viewer === null,
      reviewed,
      luck.filter(({ kind }) => kind !== "mistake"),
    );
  }

  private onReview(): void {
    if (this.shown && !this.signal.aborted) this.showDecisions(seenBy(this.viewer, this.shown));
  }

  private toggleReview(): void {
    this.setReviewing(!this.reviewing);
    if (this.shown) this.onMoment(this.shown, false);
  }

  /** A static site has no reviews. */
  private setReviewing(reviewing: boolean): void {
    this.reviewing = reviewing && !fromFiles;
    this.review.chances.element.hidden = !this.reviewing;
    assign(this.reviewSwitch, { "aria-pressed": String(this.reviewing) });
    assign(this.element, { "data-reviewing": this.reviewing });
  }

  private heading(help: HTMLDialogElement): HTMLElement {
    const { match, preset, agents, complete, seat } = this.outline;
    const seats = agents.map((agent, value) => h("option", { value }, `Seat ${value}: ${agent}`));
    const all = h("option", { value: "" }, "All hands");
    fill(this.viewpoint, seat === null ? [all, seats] : seats[seat]);
    this.viewpoint.disabled = seat !== null;
    this.viewpoint.addEventListener("change", () => this.onViewpoint());
    const keys = control("keys", "Keys", () => help.showModal());
    keys.classList.add("needs-keyboard");
    return h(
      "div",
      "match-heading",
      h("h1", {}, `Match ${match}`),
      h("p", "muted", !complete && [h("span", "tag", "Unfinished"), " "], `Rules: ${preset}`),
      h("div", "row", this.viewpoint, this.copy, keys),
    );
  }

  private shortcuts(showHelp: () => void): Shortcut[] {
    const { player, controls } = this;
    const pair = (help: string, back: string, on: string, step: (direction: number) => void) => ({
      help,
      keys: { [back]: () => step(-1), [on]: () => step(1) },
    });
    return [
      { help: "Play or pause", keys: { " ": () => player.toggle(), k: () => player.toggle() } },
      pair("Previous or next moment", "ArrowLeft", "ArrowRight", (way) => controls.step(way)),
      pair("Previous or next round", "[", "]", (way) => controls.stepRound(way)),
      pair("Previous or next mark", "p", "n", (way) => controls.stepMark(way)),
      pair("Start or end", "Home", "End", (way) => player.seek(way * player.last)),
      pair("Slower or faster", "-", "+", (way) => controls.stepSpeed(way)),
      { help: "The next seat's view", keys: { v: () => this.nextViewpoint() } },
      ...(fromFiles
        ? []
        : [{ help: "Show or hide the review", keys: { r: () => this.toggleReview() } }]),
      { help: "This list", keys: { "?": showHelp } },
    ];
  }

  private nextViewpoint(): void {
    this.viewpoint.selectedIndex = (this.viewpoint.selectedIndex + 1) % this.viewpoint.length;
    this.onViewpoint();
  }

  private onViewpoint(): void {
    this.setViewer(this.viewpoint.value ? Number(this.viewpoint.value) : null);
    if (this.shown) this.onMoment(this.shown, false);
  }

  private setViewer(viewer: Viewer): void {
    this.viewer = viewer;
    this.viewpoint.value = String(viewer ?? "");
    this.table.seatNearest(viewer ?? 0);
  }

  private refit(): void {
    this.table.refit();
    this.controls.timeline.refit();
  }

  private address(): string {
    const review = this.reviewing ? "true" : null;
    return link(this.path, { ...this.list, moment: this.shown?.moment, seat: this.viewer, review });
  }

  /** At once, and then again after an interval if the moment has moved on. */
  private updateAddress(): void {
    const address = this.address();
    if (this.addressTimer !== undefined || address === this.written) return;
    this.written = address;
    rewrite(address);
    this.addressTimer = setTimeout(() => {
      this.addressTimer = undefined;
      if (!this.signal.aborted) this.updateAddress();
    }, addressInterval);
  }

  private async copyLink(): Promise<void> {
    if (await copyText(new URL(this.address(), location.href).href)) {
      fill(this.copy, icon("done"));
      setTimeout(() => fill(this.copy, icon("link")), 1500);
    } else {
      setNotice("The browser does not allow copying here. Its address bar has the same link.");
    }
  }
}
