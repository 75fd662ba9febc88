import { withQuery } from "../app/address";
import { get, offline } from "../app/api";
import type { Moment, Outline, ReviewedDecision, RoundReview } from "../app/contract";
import { button, h } from "../app/dom";
import { reason } from "../app/errors";
import { Chances } from "./chances";
import type { Viewer } from "./viewpoint";

const reviewsKept = 32;

/** Keeps the graph on the round and the view that are on show, and fetches their review. */
export class Review {
  readonly chances: Chances;
  /** By route, with the oldest first. */
  private readonly kept = new Map<string, RoundReview>();
  /** The route that the graph is for, or is waiting for. */
  private wanted = "";
  private drawn?: RoundReview;
  private loading = false;

  /** `onLoad` should show the moment again. */
  constructor(
    private readonly route: string,
    private readonly outline: Outline,
    seek: (moment: number) => void,
    private readonly onLoad: () => void,
    private readonly signal: AbortSignal,
  ) {
    this.chances = new Chances(outline.agents, seek);
  }

  /** Gives what the review says of the moment's decisions, if it is here yet. */
  show({ moment, round }: Moment, viewer: Viewer): ReviewedDecision[] {
    const route = withQuery(`${this.route}/review`, { round, seat: viewer });
    const review = this.kept.get(route);
    if (review && review !== this.drawn) this.chances.draw(review);
    this.drawn = review;
    if (route !== this.wanted) {
      this.wanted = route;
      if (!review) this.wait(round, viewer);
    }
    this.chances.show(moment);
    return review?.moments.find((each) => each.moment === moment)?.decisions ?? [];
  }

  private wait(round: number, viewer: Viewer): void {
    this.chances.clear(`Reviewing round ${round}…`);
    if (!this.loading) void this.load(round, viewer);
  }

  /** One at a time, so that dragging the slider asks for none of the rounds in between. */
  private async load(round: number, viewer: Viewer): Promise<void> {
    const route = this.wanted;
    this.loading = true;
    try {
      this.kept.set(route, await get<RoundReview>(route, this.signal));
      for (const old of [...this.kept.keys()].slice(0, -reviewsKept)) this.kept.delete(old);
    } catch (error) {
      if (route === this.wanted) return this.explain(error, round, viewer);
    } finally {
      this.loading = false;
    }
    this.wanted = "";
    this.onLoad();
  }

  private explain(error: unknown, round: number, viewer: Viewer): void {
    if (!offline) {
      const again = button({}, () => this.wait(round, viewer), "Try again");
      return this.chances.clear(h("p", {}, reason(error)), again);
    }
    const [held, remedy] =
      viewer === this.outline.seat
        ? ["of the first rounds. For the rest, use ", "unoref view"]
        : ["with all hands seen. For this seat's, write one with ", `--seat ${viewer}`];
    this.chances.clear(
      h("p", {}, `This file has only the review ${held}`, h("code", {}, remedy), "."),
    );
  }
}
