import { link } from "../app/address";
import type { Standing } from "../app/contract";
import { agentName, type Child, h, unseen } from "../app/dom";
import { percent, signed, whole } from "../app/format";
import { columns, type Slice } from "./section";

/** Ranks and ratings, with every interval on one scale. Names link to matches under `path`. */
export function standings(all: Standing[], path: string, { finds, page }: Slice): Child {
  const rated = all.filter((row) => row.rated);
  const low = Math.min(-1, ...rated.map((row) => row.rating_low));
  const high = Math.max(1, ...rated.map((row) => row.rating_high));
  const at = (rating: number): string => ((rating - low) / (high - low)).toFixed(4);

  function interval({ rating, rating_low, rating_high }: Standing): HTMLElement {
    const label = `${signed(rating_low)} to ${signed(rating_high)}`;
    return h(
      "div",
      "interval",
      h("span", {
        class: "interval-bar",
        "--zero": at(0),
        "--low": at(rating_low),
        "--at": at(rating),
        "--high": at(rating_high),
      }),
      h("span", "interval-text", label),
    );
  }

  const rows = page(all.filter((row) => finds(row.agent))).map((row) =>
    h(
      "tr",
      { "data-first": row.rank === 1 && row.rated },
      h("td", "rank", h("span", {}, whole(row.rank))),
      h(
        "th",
        { scope: "row" },
        h("a", { href: link(path, { agent: row.agent }) }, agentName(row.agent)),
        row.retired && [" ", h("span", "tag bad", "Retired")],
      ),
      h(
        "td",
        "number rating",
        row.close_to_previous && [
          h("span", { class: "muted", "aria-hidden": "true" }, "~ "),
          unseen("close to the one above, "),
        ],
        row.rated ? signed(row.rating) : "–",
      ),
      h("td", "spread", row.rated ? interval(row) : h("span", "muted", "Not rated")),
      h("td", { class: "number played", "data-label": "Matches" }, whole(row.matches)),
      h(
        "td",
        { class: "number wins", "data-label": "Wins" },
        whole(row.wins),
        row.matches > 0 && h("span", "share", percent(row.wins, row.matches)),
      ),
    ),
  );
  return [
    h(
      "table",
      {},
      columns(["Rank", "Agent"], ["Rating"], ["95% interval"], ["Matches", "Wins"]),
      h("tbody", {}, rows),
    ),
    h(
      "p",
      "caption",
      "Ratings are in Elo, with a mean of 0. ~ marks an agent too close to the one above to tell apart.",
    ),
  ];
}
