import { link } from "../app/address";
import type { Series, Stage, StageTable, Tie, Tournament } from "../app/contract";
import { agentName, type Child, h, unseen } from "../app/dom";
import { count, whole } from "../app/format";
import { icon } from "../app/icons";
import type { Slice } from "./section";

function howSettled(tie: Tie | undefined): string {
  if (!tie) return "Drawn: playing tie-breaks";
  if (tie.decided_by === "entry_order") return "Drawn: decided by the order of entry";
  const played = count(tie.tie_breaks, "tie-break");
  return `Drawn: decided by ${tie.decided_by === "lot" ? `lot, after ${played}` : played}`;
}

/** A column of tables for each stage of a Swiss or a knockout. */
export function stages(tournament: Tournament, path: string, { finds, page }: Slice): Child {
  const all = tournament.stages ?? [];
  const knockout = tournament.format === "knockout";
  const isFinal = ({ tables, byes }: Stage): boolean =>
    knockout && tables.length === 1 && byes.length === 0;

  /** Who went on is read from the next stage, and who won from the standings. */
  function survivors(index: number): Set<string> | undefined {
    const next = all[index + 1];
    if (!knockout) return undefined;
    if (next) return new Set([...next.byes, ...next.tables.flatMap(({ agents }) => agents)]);
    if (!tournament.complete) return undefined;
    return new Set(tournament.standings.filter(({ rank }) => rank === 1).map(({ agent }) => agent));
  }

  function table(
    stage: StageTable,
    index: number,
    through: Set<string> | undefined,
    fate: string,
  ): HTMLElement {
    const { agents, scores, tie_breaks } = stage;
    const seats = agents
      .map((agent, seat) => ({ agent, score: scores[seat] ?? 0, on: through?.has(agent) ?? false }))
      .sort((one, other) => other.score - one.score || Number(other.on) - Number(one.on))
      .map(({ agent, score, on }) =>
        h(
          "li",
          { class: through && (on ? "through" : "out") },
          agentName(agent),
          on && [icon("done"), unseen(fate)],
          h("span", "number", whole(score)),
        ),
      );
    const list = (series: Series[]): { href: string } => {
      const after = Math.min(...series.map((each) => each.first_match)) - 1;
      const last = Math.max(...series.map((each) => each.last_match));
      return { href: link(path, { agent: agents[0], after, last }) };
    };
    const range = `Matches ${whole(stage.first_match)}–${whole(stage.last_match)}`;
    const tie = tournament.bracket?.ties.find(
      (each) => each.stage === index + 1 && each.winners.some((agent) => agents.includes(agent)),
    );
    return h(
      "div",
      "stage-table",
      h("ol", {}, seats),
      h("a", list([stage]), range),
      (tie ?? tie_breaks) && h("a", list(tie_breaks ?? [stage]), howSettled(tie)),
    );
  }

  const columns = all.map((stage, index) => {
    const through = survivors(index);
    const tables = page(stage.tables.filter(({ agents }) => finds(...agents)));
    const byes = page(stage.byes.filter((agent) => finds(agent)));
    return (
      tables.length + byes.length > 0 &&
      h(
        "div",
        "stage-column",
        h("h3", {}, isFinal(stage) ? "Final" : `Stage ${index + 1}`),
        h(
          "div",
          {},
          tables.map((each) => table(each, index, through, isFinal(stage) ? "wins" : "goes on")),
          byes.map((agent) => h("p", "bye", agentName(agent), h("span", "tag", "Bye"))),
        ),
      )
    );
  });
  return [
    h("div", { class: "stage-columns", "data-bracket": knockout }, columns),
    h("p", "caption", "A match scores 2 for each agent beaten, and 1 for each tie."),
  ];
}
