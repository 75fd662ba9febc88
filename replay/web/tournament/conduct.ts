import { link } from "../app/address";
import type { Standing } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { duration, whole } from "../app/format";
import { columns, type Slice } from "./section";

/** Faults and think times by agent. A count of faults links to the matches that have them. */
export function conduct(all: Standing[], path: string, { finds, page }: Slice): Child {
  const faults = (total: number, agent: string, fault: string): Child =>
    total ? h("a", { class: "bad", href: link(path, { agent, fault }) }, whole(total)) : "0";
  const time = (milliseconds: number): string => (milliseconds ? duration(milliseconds) : "–");
  const cells = Object.entries<(row: Standing) => Child>({
    Illegal: (row) => faults(row.illegal, row.agent, "illegal"),
    Timeouts: (row) => faults(row.timeouts, row.agent, "timeout"),
    Forfeits: (row) => faults(row.forfeits, row.agent, "forfeit"),
    "Missed UNO": (row) => whole(row.missed_uno),
    "Think, median": (row) => time(row.think_ms_median),
    "Think, p99": (row) => time(row.think_ms_p99),
  });
  const rows = page(all.filter((row) => finds(row.agent))).map((row) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, agentName(row.agent)),
      cells.map(([label, cell]) => h("td", { class: "number", "data-label": label }, cell(row))),
    ),
  );
  const titles = cells.map(([label]) => label);
  return [
    h("table", {}, columns(["Agent"], titles), h("tbody", {}, rows)),
    all.some((row) => !row.think_ms_p99) && h("p", "caption", "Built-in bots are not timed."),
  ];
}
