import { agentPath, link, splitVersion } from "../app/address";
import type { Rating, Standing, Tournament } from "../app/contract";
import { agentName, type Child, h, unseen } from "../app/dom";
import { percent, signed, whole } from "../app/format";
import { columns, type Slice } from "./section";

export const closeCaption = "~ marks an agent too close to the one above to tell apart.";

/** Names link to matches under `path`, and versions to their agents' pages. */
export function standings(tournament: Tournament, path: string, slice: Slice): Child {
  function label({ agent, retired, spec = "" }: Standing): Child {
    const hosted = splitVersion(spec);
    // A run folder's or an imported tournament's agents have no pages here, whatever their names.
    const page =
      hosted && tournament.origin && tournament.origin !== "import"
        ? { class: "link", href: link(agentPath(hosted.name)) }
        : {};
    return [
      h("a", { href: link(path, { agent }) }, agentName(agent)),
      retired && [" ", h("span", "tag bad", "Retired")],
      hosted && h("span", "detail", h("a", page, h("bdi", {}, spec))),
    ];
  }
  return [ratingTable(tournament.standings, label, slice), ratingCaption(closeCaption)];
}

export function ratingCaption(more: string): HTMLElement {
  const scale = "Ratings are in Elo, with a mean of 0, and a bar is a 95% interval.";
  return h("p", "caption", `${scale} ${more}`);
}

/** Ranks and ratings, with every interval on one scale. */
export function ratingTable<Row extends Rating & { rated: boolean; close_to_previous?: boolean }>(
  all: Row[],
  label: (row: Row) => Child,
  { finds, page }: Slice,
): HTMLElement {
  const rated = all.filter((row) => row.rated);
  const low = Math.min(-1, ...rated.map((row) => row.rating_low));
  const high = Math.max(1, ...rated.map((row) => row.rating_high));
  const at = (rating: number): string => ((rating - low) / (high - low)).toFixed(4);

  function interval({ rating, rating_low, rating_high }: Rating): HTMLElement {
    const range = `${signed(rating_low)} to ${signed(rating_high)}`;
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
      h("span", { class: "interval-text", "data-label": "95% interval" }, range),
    );
  }

  const rows = page(all.filter((row) => finds(row.agent))).map((row) =>
    h(
      "tr",
      { "data-first": row.rank === 1 && row.rated },
      h("td", "rank", h("span", {}, whole(row.rank))),
      h("th", { scope: "row" }, label(row)),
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
  return h(
    "table",
    {},
    columns(["Rank", "Agent"], ["Rating"], ["95% interval"], ["Matches", "Wins"]),
    h("tbody", {}, rows),
  );
}
