// The end of a game: the scores, and the review of the person's play.
import { link, matchPath } from "../app/address";
import { agentName, button, type Child, h } from "../app/dom";
import { count, whole } from "../app/format";
import type { Page } from "../app/router";
import { backLink, setTitle } from "../app/shell";
import { action } from "../match/answers";
import { marginText } from "../match/estimates";
import { againButton, awaitGame, stop } from "./leaving";
import { type GameState, type Mistake, ownSeat, type Review, seatNames } from "./routes";
import { outcome } from "./story";

export async function openReview(_: string[], signal: AbortSignal): Promise<Page | string> {
  const state = await awaitGame(signal, (now) => !now.outline.complete || now.review !== null);
  const { game, outline, review } = state;
  if (!review) return link("play");
  setTitle("Your review", backLink(link("play"), "Table"));
  const replay = link(matchPath("local", outline.match), { seat: ownSeat });
  const element = h(
    "div",
    "ending",
    h("h1", {}, outcome(state, outline.moments - 1, outline.rounds.length)),
    scores(state),
    h(
      "div",
      "row",
      againButton(game, signal, true),
      h("a", { class: "button", href: replay }, "Watch the replay"),
      button({}, () => void stop(game, true), "Stop"),
    ),
    h(
      "section",
      { class: "panel", "aria-label": "Your play" },
      h("h2", {}, "Your play"),
      verdict(review),
    ),
  );
  return { element };
}

function scores(state: GameState): HTMLElement {
  const { ranks, scores, rounds } = state.outline;
  const rows = seatNames(state)
    .map((name, seat) => ({ name, seat, rank: ranks?.[seat] ?? 0 }))
    .sort((one, other) => one.rank - other.rank)
    .map(({ name, seat, rank }) =>
      h(
        "li",
        { "data-own": seat === ownSeat },
        h("span", "seat-number", String(rank)),
        agentName(name),
        h(
          "span",
          "muted",
          `${count(rounds.filter(({ winner }) => winner === seat).length, "round")} won`,
        ),
        h("span", "score", whole(scores[seat] ?? 0)),
      ),
    );
  return h("ol", { class: "panel scores", "aria-label": "Scores" }, rows);
}

function verdict(review: Review): Child {
  const { decisions, loss_per_100, loss_per_100_high, mistakes, mistake_count } = review;
  const doubts = review.doubts.slice(0, Math.max(3 - mistakes.length, 0));
  const list = (name: string, listed: Mistake[]) =>
    h(
      "ol",
      name,
      listed.map((mistake) => h("li", {}, entry(mistake, review))),
    );
  if (decisions === 0) return h("p", {}, "You had no choice to make.");
  const margin = (loss_per_100_high - loss_per_100).toFixed(2);
  return [
    h(
      "p",
      {},
      `Over ${count(decisions, "decision")} with a choice, you gave up `,
      h("strong", {}, `${loss_per_100.toFixed(2)}\u00a0±${margin}`),
      " rounds in every 100 decisions. ",
      mistake_count === 0
        ? "No one decision is a mistake beyond the noise."
        : `${count(mistake_count, "was a mistake", "were mistakes")} beyond the noise.`,
    ),
    list("mistakes", mistakes),
    doubts.length > 0 && [
      h("p", {}, "These are only doubts, and may be noise:"),
      list("doubts", doubts),
    ],
    h(
      "p",
      "yardstick",
      "From what you knew at the time, with 95% margins. The yardstick is ",
      h("code", {}, "expert"),
      ", which may misjudge a stronger player.",
    ),
  ];
}

function entry(mistake: Mistake, { kinds }: Review): Child {
  const { round, kind, played, better, cost, error } = mistake;
  const title = kinds.find((each) => each.kind === kind)?.text ?? "A mistake";
  return [
    h("a", { class: "link", href: mistake.link }, `${title}, in round ${round}`),
    h("p", {}, h("span", "muted", "Your answer: "), action(played)),
    h(
      "p",
      {},
      h("span", "muted", "Better: "),
      action(better),
      `, by ${(100 * cost).toFixed(0)}\u00a0${marginText(error)} points of chance`,
    ),
  ];
}
