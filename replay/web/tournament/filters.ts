import type { Query } from "../app/address";
import { fill, h } from "../app/dom";

const order = new Intl.Collator("en-GB", { numeric: true });

/** The form above the list of matches. Its values have the names of the route's parameters. */
export class Filters {
  private readonly agent = h("select", { "aria-label": "Agent" });
  private readonly opponent = h("select", { "aria-label": "Opponent" });
  private readonly lost = h("input", { type: "checkbox" });
  private readonly faults = h("input", { type: "checkbox" });
  readonly element = h(
    "div",
    { class: "row filters", role: "group", "aria-label": "Filters" },
    this.agent,
    this.opponent,
    h("label", {}, this.lost, "Lost"),
    h("label", {}, this.faults, "With faults"),
  );
  private agents: string[] = [];

  constructor(onChange: () => void) {
    this.element.addEventListener("change", onChange);
  }

  get values(): Query {
    const agent = this.agent.value;
    return {
      agent,
      opponent: this.opponent.value,
      lost: agent && this.lost.checked ? "true" : null,
      faults: this.faults.checked ? "true" : null,
    };
  }

  show(query: URLSearchParams): void {
    this.choose(query.get("agent") ?? "", query.get("opponent") ?? "");
    this.lost.disabled = !this.agent.value;
    this.lost.checked = !this.lost.disabled && query.get("lost") === "true";
    this.faults.checked = query.get("faults") === "true";
  }

  /** The names come with the tournament, which the list does not wait for. */
  offer(agents: string[]): void {
    if (this.agents.length) return;
    this.agents = [...agents].sort((one, other) => order.compare(one, other));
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
