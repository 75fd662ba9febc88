// The ways out of a game: into another, or to a stop.
import { link } from "../app/address";
import { button, h } from "../app/dom";
import { reason, Unreachable } from "../app/errors";
import type { Page } from "../app/router";
import { setNotice, setTitle } from "../app/shell";
import { type GameState, loadGame, post } from "./routes";

/** Asks until `ready` holds. */
export async function awaitGame(
  signal: AbortSignal,
  ready: (state: GameState) => boolean,
): Promise<GameState> {
  let state: GameState;
  while (!ready((state = await loadGame(signal)))) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return state;
}

export function againButton(game: number, signal: AbortSignal, primary: boolean): HTMLElement {
  async function again(): Promise<void> {
    try {
      const state = await awaitGame(signal, (now) => now.game !== game || now.review !== null);
      if (state.game === game) await post("again", { game });
      await awaitGame(signal, (now) => now.game !== game);
      location.hash = link("play", { game: game + 1 });
    } catch (error) {
      if (!signal.aborted) setNotice(reason(error));
    }
  }
  return button({ class: primary && "primary" }, () => void again(), "Play again");
}

export async function stop(game: number, complete: boolean): Promise<void> {
  try {
    await post("stop", { game });
  } catch (error) {
    // It may have gone before its answer did.
    if (!(error instanceof Unreachable)) return setNotice(reason(error));
  }
  location.hash = link(complete ? "stopped" : "paused");
}

export function openStopped([how]: string[]): Page {
  setTitle("Stopped");
  const text =
    how === "paused"
      ? [
          "Your moves are saved. The terminal has the ",
          h("code", {}, "unoref resume"),
          " that goes on.",
        ]
      : ["The game is saved. ", h("code", {}, "unoref play"), " deals another."];
  return { element: h("div", "problem", h("h1", {}, "You have left the table"), h("p", {}, text)) };
}
