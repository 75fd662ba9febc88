// What the tournament was played under, and what proves it.
import type { Tournament } from "../app/contract";
import { type Child, h } from "../app/dom";
import { duration, whole } from "../app/format";
import { figure } from "./overview";

export function rules(tournament: Tournament): Child {
  const { move_time_ms, match_time_ms, strict, fault_limit, paired } = tournament;
  const options = {
    ...tournament.rules,
    "move-time": move_time_ms ? duration(move_time_ms) : "no clock",
    "match-time": match_time_ms ? duration(match_time_ms) : "no limit",
    "fault-limit": whole(fault_limit),
    strict,
    paired,
  };
  const facts = Object.entries(options).map(([key, value]) => figure(key, String(value)));
  return h("dl", "options", facts);
}

export function audit({ commitment, seal, digest, beacon, state }: Tournament): Child {
  const absent = state === "cancelled" ? "None, as it was cancelled" : "Known at the end";
  return [
    h(
      "dl",
      "hashes",
      hash("Commitment", "to the secret behind the deals", commitment),
      beacon && hash("Beacon", "mixed into the secret", beacon),
      hash("Seal", "of the whole log", seal, absent),
      hash("Digest", "of the play alone", digest, absent),
    ),
    h("p", "caption", h("code", {}, "unoref verify"), " checks these against the log."),
  ];
}

/** `absent` stands for a value that is empty. */
export function hash(term: string, meaning: string, value: string, absent = ""): HTMLElement {
  return figure(
    [term, " ", h("span", "muted", meaning)],
    value ? h("code", { dir: "auto" }, value) : h("span", "muted", absent),
  );
}
