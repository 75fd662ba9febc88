import { link } from "../app/address";
import type { Stage, StageTable, Tournament } from "../app/contract";
import { agentName, type Child, h, unseen } from "../app/dom";
import { whole } from "../app/format";
import { icon } from "../app/icons";
import type { Slice } from "./section";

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

  function table(stage: StageTable, through: Set<string> | undefined, fate: string): HTMLElement {
    const { agents, scores, first_match, last_match } = stage;
    const seats = agents
      .map((agent, index) => ({ agent, score: scores[index] ?? 0, on: through?.has(agent) }))
      .sort((one, other) => other.score - one.score)
      .map(({ agent, score, on }) =>
        h(
          "li",
          { class: through && (on ? "through" : "out") },
          agentName(agent),
          on && [icon("done"), unseen(fate)],
          h("span", "number", whole(score)),
        ),
      );
    const href = link(path, { agent: agents[0], after: first_match - 1 });
    const range = `Matches ${whole(first_match)}–${whole(last_match)}`;
    return h("div", "stage-table", h("ol", {}, seats), h("a", { href }, range));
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
          tables.map((each) => table(each, through, isFinal(stage) ? "wins" : "goes on")),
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
