import { link } from "../app/address";
import type { Tournament } from "../app/contract";
import { agentName, type Child, h, unseen } from "../app/dom";
import { count, percent, whole } from "../app/format";
import { hasUnrated } from "./filters";
import type { Slice } from "./section";

/** How often each agent finished ahead of each other. A cell links to those matches. */
export function matrix(tournament: Tournament, path: string, slice: Slice): Child {
  const { searching, finds, page } = slice;
  const { agents = [], met = [], ahead = [] } = tournament.head_to_head;
  const rated = hasUnrated(tournament) ? "true" : null;

  function cell(row: number, column: number): HTMLElement {
    const total = met[row]?.[column] ?? 0;
    if (row === column) return h("td", "self");
    if (!total) return h("td", {}, unseen("not met"));
    const [won, lost] = [ahead[row]?.[column] ?? 0, ahead[column]?.[row] ?? 0];
    const [agent, opponent] = [agents[row], agents[column]];
    const title =
      `\u2068${agent}\u2069 finished ahead of \u2068${opponent}\u2069 in ${whole(won)}, ` +
      `and behind in ${whole(lost)}, of ${count(total, "match", "matches")}`;
    const attributes = {
      href: link(path, { agent, opponent, rated }),
      title,
      class: won >= lost ? "ahead" : "behind",
      "--lead": (Math.abs(won - lost) / total).toFixed(2),
    };
    return h("td", {}, h("a", attributes, percent((total + won - lost) / 2, total)));
  }

  const rows = page([...agents.entries()].filter(([, agent]) => finds(agent))).map(([row, agent]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("div", {}, h("span", "muted", `${row + 1}`), agentName(agent))),
      agents.map((_, column) => cell(row, column)),
    ),
  );
  const heads = agents.map((agent, index) =>
    h("th", { scope: "col", title: agent, "aria-label": agent }, `${index + 1}`),
  );
  const below = tournament.standings.slice(agents.length);
  const omitted = page(below.filter(({ agent }) => searching && finds(agent))).map(
    ({ agent, rank }) =>
      h(
        "p",
        "omitted",
        agentName(agent),
        ` has rank ${whole(rank)}, and is not among the first ${agents.length} rows. `,
        h("a", { class: "link", href: link(path, { agent }) }, "Its matches"),
      ),
  );
  return [
    rows.length > 0 &&
      h(
        "div",
        { class: "scroller", tabindex: 0 },
        h("table", {}, h("thead", {}, h("tr", {}, h("td"), heads)), h("tbody", {}, rows)),
      ),
    omitted,
    h(
      "p",
      "caption",
      "How often the row's agent finished ahead of the column's, with a tie as half",
      below.length ? `, among the first ${agents.length}.` : ".",
      rated && " Matches that a retired agent never began are not rated, and do not count.",
    ),
  ];
}
