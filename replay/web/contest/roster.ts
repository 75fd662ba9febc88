// For the staff: who has handed in, and who has not.
import { link, teamPath } from "../app/address";
import { copyText } from "../app/clipboard";
import type { Contest, Entry, EntryList } from "../app/contract";
import { agentName, button, type Child, fill, h } from "../app/dom";
import { count, exactTime, whole } from "../app/format";
import { PagedSection, type Slice } from "../tournament/section";
import { entrySummary, members } from "./entry";
import { isExtended } from "./overview";

export class Roster {
  private readonly missing = new PagedSection("missing", "Not handed in", 10, "Find a team");
  private readonly handedIn = new PagedSection("handed-in", "Handed in", 10, "Find a team");
  readonly sections = [this.missing, this.handedIn];
  private readonly copied = h("span", { class: "muted", role: "status" });
  private readonly copy = button({}, () => void this.copyEmails(), "Copy their email addresses");
  private emails: string[] = [];

  constructor() {
    this.missing.element.append(h("div", "row reminder", this.copy, this.copied));
  }

  show({ entries, missing, assistants }: EntryList, contest: Contest): void {
    const total = count(entries.length + missing.length, "team");
    const list = (teams: Entry[], { finds, page }: Slice): Child => [
      h("p", "muted", `${whole(teams.length)} of ${total}`),
      h(
        "ol",
        "rows teams",
        page(teams.filter((team) => finds(...namesOf(team)))).map((team) => row(team, contest)),
      ),
    ];
    const none = entries.length
      ? "Every team has handed in."
      : ["Nobody is enrolled. ", h("code", {}, `unoref contest enrol ${contest.name} ROSTER.csv`)];
    this.missing.show((slice) => (missing.length ? list(missing, slice) : h("p", "muted", none)));
    this.handedIn.show((slice) => [
      list(entries, slice),
      assistants.length > 0 && h("p", "caption", `Assistants: ${assistants.join(", ")}`),
    ]);
    this.emails = missing.flatMap((team) => team.members.map(({ email }) => email)).filter(Boolean);
    this.copy.hidden = !this.emails.length;
  }

  private async copyEmails(): Promise<void> {
    const done = `Copied ${count(this.emails.length, "address", "addresses")}.`;
    const copied = await copyText(this.emails.join(", "));
    fill(this.copied, copied ? done : "The browser does not allow copying here.");
  }
}

function namesOf({ team, members }: Entry): string[] {
  return [team, ...members.flatMap(({ user, name, email }) => [user, name, email])];
}

function row(entry: Entry, contest: Contest): HTMLElement {
  const href = link(teamPath(contest.name, entry.team));
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("a", { class: "link", href }, agentName(entry.team)),
      h("p", "muted", members(entry)),
    ),
    h(
      "div",
      {},
      entrySummary(entry),
      isExtended(entry, contest) && h("p", "muted", `Extended to ${exactTime(entry.deadline)}`),
    ),
  );
}
