import { BinaryWriter } from "@bufbuild/protobuf/wire";

import {
  DecideRequest,
  DecideResponse,
  ObserveRequest,
  PlayRequest,
  PlayResponse,
  Rules,
} from "./agent.pb.js";
import type { Decision } from "./bot.js";
import type { Outbox } from "./outbox.js";
import { type Author, Roster } from "./roster.js";
import type { Job, Outcome } from "./threads.js";

const NO_RULES = Rules.decode(new Uint8Array());

/** Does the worker's jobs on the main thread: decodes, asks the bots, and fills the outbox. */
export class JobRunner {
  readonly #author: Author;
  readonly #outbox: Outbox;
  readonly #unaryRoster: Roster;
  readonly #streams = new Map<number, { roster: Roster; rules: Rules }>();

  constructor(author: Author, outbox: Outbox) {
    this.#author = author;
    this.#outbox = outbox;
    this.#unaryRoster = new Roster(author);
  }

  async run(job: Job): Promise<Outcome> {
    try {
      if (job.kind === "play") await this.#play(job.stream, PlayRequest.decode(job.request));
      else if (job.kind === "close") this.#streams.delete(job.stream);
      else if (job.kind === "decide") await this.#decide(DecideRequest.decode(job.request));
      else await this.#unaryRoster.observe(ObserveRequest.decode(job.request));
      return null;
    } catch (error) {
      return String(error);
    }
  }

  async #decide(request: DecideRequest): Promise<void> {
    const answer = await this.#unaryRoster.decide(withRules(request, NO_RULES));
    this.#outbox.add(DecideResponse.encode(answer).finish());
  }

  async #play(id: number, batch: PlayRequest): Promise<void> {
    let stream = this.#streams.get(id);
    if (!stream) {
      stream = { roster: new Roster(this.#author), rules: batch.rules ?? NO_RULES };
      this.#streams.set(id, stream);
    }
    for (const ending of batch.endings) await stream.roster.observe(ending);
    const writer = new BinaryWriter();
    for (const request of batch.decisions) {
      if (this.#outbox.abandoned) return;
      const answer = await stream.roster.decide(withRules(request, stream.rules));
      // Encoded messages merge when they are joined, so any run of these is one PlayResponse.
      this.#outbox.add(PlayResponse.encode({ answers: [answer] }, writer).finish());
    }
  }
}

function withRules(request: DecideRequest, rules: Rules): Decision {
  request.rules ??= rules;
  // The protocol promises the view, and a legal action.
  return request as Decision;
}
