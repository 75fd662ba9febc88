// A team and its entry, in words.
import { splitVersion } from "../app/address";
import type { Entry } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { count, exactTime } from "../app/format";

/** Only the staff are told real names and email addresses. */
export function members({ members }: Entry): Child {
  if (!members.length) return "No members";
  return members.map(({ user, name, email }, index) => [
    index > 0 && ", ",
    agentName(name || user),
    email && email !== (name || user) && [" (", h("bdi", {}, email), ")"],
  ]);
}

export function entrySummary(entry: Entry): Child {
  const { agent, handed_in, picked, frozen, unjudged, refused, disqualified } = entry;
  const version = (spec: string): string => `Version ${splitVersion(spec)?.number}`;
  const notes = [
    agent && `Uploaded ${exactTime(handed_in)}`,
    unjudged > 0 && `${count(unjudged, "upload")} yet to be judged`,
    refused > 0 && `${count(refused, "upload")} refused`,
    entry.set_aside && "the last was never judged, since workers kept failing",
  ].filter(Boolean);
  return [
    h(
      "p",
      "row",
      agent
        ? [h("strong", {}, version(agent)), h("span", "tag", picked ? "Picked" : "Latest")]
        : h("span", "tag bad", "No entry"),
      frozen &&
        h("span", "tag good", frozen === agent ? "In the final" : `${version(frozen)} plays`),
    ),
    notes.length > 0 && h("p", "muted", notes.join(" · ")),
    disqualified && h("p", "refusal", "Disqualified: ", h("bdi", {}, disqualified)),
  ];
}
