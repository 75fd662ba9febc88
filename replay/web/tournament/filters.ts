import type { Query } from "../app/address";
import type { Tournament } from "../app/contract";
import { fill, h } from "../app/dom";

const order = new Intl.Collator("en-GB", { numeric: true });

const kinds = {
  "": "Any kind",
  illegal: "Illegal moves",
  timeout: "Timeouts",
  forfeit: "Forfeits",
};

/** Whether some matches may not be rated. */
export function hasUnrated({ standings }: Tournament): boolean {
  return standings.some(({ retired }) => retired);
}

/** The form above the list of matches. Its values have the names of the route's parameters. */
export class Filters {
  private readonly agent = h("select", { "aria-label": "Agent" });
  private readonly opponent = h("select", { "aria-label": "Opponent" });
  private readonly lost = h("input", { type: "checkbox" });
  private readonly faults = h("input", { type: "checkbox" });
  private readonly fault = h(
    "select",
    { "aria-label": "Kind of fault" },
    Object.entries(kinds).map(([value, title]) => h("option", { value }, title)),
  );
  private readonly rated = h("input", { type: "checkbox" });
  private readonly lostLabel = h("span");
  private readonly ratedLabel = h("label", { hidden: true }, this.rated, "Rated");
  private readonly replay = h("input", { type: "checkbox" });
  private readonly replayLabel = h("label", { hidden: true }, this.replay, "With a replay");
  readonly element = h(
    "div",
    { class: "row filters", role: "group", "aria-label": "Filters" },
    this.agent,
    this.opponent,
    h("label", {}, this.lost, this.lostLabel),
    this.ratedLabel,
    this.replayLabel,
    h("label", {}, this.faults, "With faults"),
    this.fault,
  );
  private agents: string[] = [];

  constructor(onChange: () => void) {
    this.element.addEventListener("change", onChange);
  }

  get values(): Query {
    const agent = this.agent.value;
    const fault = this.faults.checked ? this.fault.value : null;
    return {
      agent,
      opponent: this.opponent.value,
      lost: agent && this.lost.checked ? "true" : null,
      rated: this.rated.checked ? "true" : null,
      replay: this.replay.checked ? "true" : null,
      faults: fault === "" ? "true" : null,
      fault,
    };
  }

  show(query: URLSearchParams): void {
    this.choose(query.get("agent") ?? "", query.get("opponent") ?? "");
    this.lost.disabled = !this.agent.value;
    this.lost.checked = !this.lost.disabled && query.get("lost") === "true";
    fill(this.lostLabel, this.opponent.value ? "Lost to that opponent" : "Lost");
    this.rated.checked = query.get("rated") === "true";
    if (this.rated.checked) this.ratedLabel.hidden = false;
    this.replay.checked = query.get("replay") === "true";
    if (this.replay.checked) this.replayLabel.hidden = false;
    const fault = Object.keys(kinds).find((kind) => kind === query.get("fault")) ?? "";
    this.fault.value = fault;
    this.faults.checked = fault !== "" || query.get("faults") === "true";
    this.fault.hidden = !this.faults.checked;
  }

  /** The names come with the tournament, which the list does not wait for. */
  offer(tournament: Tournament): void {
    if (hasUnrated(tournament)) this.ratedLabel.hidden = false;
    if (tournament.copy?.selection) this.replayLabel.hidden = false;
    if (this.agents.length) return;
    this.agents = [...tournament.agents].sort((one, other) => order.compare(one, other));
    this.choose(this.agent.value, this.opponent.value);
  }

  private choose(agent: string, opponent: string): void {
    for (const [select, any, chosen] of [
      [this.agent, "Any agent", agent],
      [this.opponent, "Any opponent", opponent],
    ] as const) {
      const names = [...new Set(["", ...this.agents, chosen])];
      fill(
        select,
        names.map((value) => h("option", { value }, value || any)),
      );
      select.value = chosen;
    }
  }
}
