import { agentPath, link } from "../app/address";
import type { AgentList, Version } from "../app/contract";
import { agentName, h } from "../app/dom";
import { dateAndTime } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { Listing } from "./listing";
import { availability, heading, nothing, submitLink } from "./parts";

export function openAgents(_: string[], signal: AbortSignal): Page {
  const listing = new Listing<AgentList>(
    "agents",
    {
      route: "api/agents",
      query: { page_size: 100 },
      parameter: "page",
      draw(body, { agents }, isFirst) {
        const advice = [h("h2", {}, "No agents yet"), submitLink("Submit the first")];
        patch(body, agents.length ? h("ol", "tiles", agents.map(tile)) : nothing(isFirst, advice));
      },
    },
    signal,
  );
  setTitle("Agents");
  const head = heading("Agents", "The latest version of each, by name.");
  return {
    element: h("div", "page", head, h("div", "panel", listing.element)),
    show: (query) => listing.show(query),
  };
}

function tile(latest: Version): HTMLElement {
  const { name, version, owner, created } = latest;
  return h(
    "li",
    {},
    h(
      "div",
      "row",
      h("a", { class: "link", href: link(agentPath(name)) }, agentName(name)),
      availability(latest),
    ),
    h("p", "muted", "By ", agentName(owner)),
    h("p", "muted", `Version ${version} · ${dateAndTime(created)}`),
  );
}
