// Plays as the template does, and shows or misbehaves as $PROBE says.
import {
  ActionKind,
  type Answer,
  type Bot,
  type Decision,
  type Ending,
  pointsOf,
  serveBots,
  textOf,
} from "unoref";

const probe = process.env.PROBE;
let decisionsInProcess = 0;
let stalled = false;

function explode(): never {
  throw new Error("probe failed on purpose");
}

function stall(hand: string): void {
  stalled = true;
  console.log(`stalling on ${hand}`);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600);
}

class Probe implements Bot {
  #count = 0;

  decide({ legal, seed, view, rules }: Decision): Answer {
    this.#count++;
    const honest = legal.filter((action) => !action.bluff);
    const plays = honest.filter((action) => action.kind === ActionKind.PLAY);
    const action = plays.length > 0 ? plays[seed % plays.length] : honest[0];
    const hand = view.hand.map(textOf).join(" ");

    if (probe === "throw" && seed % 8 === 0) explode();
    if (probe === "nothing" && seed % 8 === 0) return undefined as never;
    if (probe === "note") return { action, note: `x${"é".repeat(1000)}` };
    if (probe === "stall" && !stalled && decisionsInProcess >= 2000 && seed % 64 === 0) stall(hand);
    decisionsInProcess++;
    if (probe) return action;

    const points = view.hand.reduce((sum, card) => sum + pointsOf(card), 0);
    return { action, note: [this.#count, textOf(action), hand, points, rules.handSize].join("|") };
  }

  observe(ending: Ending): void {
    if (!probe && ending.matchOver) console.log("match over");
  }
}

serveBots(() => new Probe());
