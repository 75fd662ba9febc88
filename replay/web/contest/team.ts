// What a team does: submit, pick its entry, practise and read its output.
import { contestPath, type Query, splitVersion, withQuery } from "../app/address";
import { ask, newRequestId } from "../app/api";
import type { Contest, Entry, Listed, Server, Version } from "../app/contract";
import { type Child, fill, form, h } from "../app/dom";
import { reason } from "../app/errors";
import { dateAndTime } from "../app/format";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { entries } from "../service/entries";
import { Output } from "../service/output";
import { field } from "../service/parts";
import { Submissions } from "../service/submissions";
import { caps, runtimes, Upload } from "../service/upload";
import { section } from "../tournament/section";
import { entrySummary, members } from "./entry";

export interface TeamNews {
  contest: Contest;
  entry: Entry;
  versions: Version[];
}

export class Team {
  readonly element: HTMLElement;
  private readonly summary = h("div", "entry-summary");
  private readonly choice = h("select");
  private readonly baseline = h("select");
  private readonly practised = h("select");
  private readonly picking = this.action(
    () => this.pick(),
    field("Version that counts", this.choice),
    h("button", {}, "Pick"),
  );
  private readonly shut = h("p", "muted");
  private readonly route: string;
  /** The staff name the team that they act for. */
  private readonly query: Query;
  private readonly submissions: Submissions;
  private readonly upload: Upload;
  private readonly practice: Page;
  private readonly output: Output;
  /** The same until the server answers, so that asking again starts no second practice. */
  private requestId = newRequestId();
  /** The option that stands for the pick that the server has. */
  private picked?: string;

  /** `path` is the page's. */
  constructor(
    { contest, entry }: TeamNews,
    private readonly isStaff: boolean,
    path: string,
    server: Server,
    signal: AbortSignal,
  ) {
    const agent = entry.agent_name;
    this.route = `api/${contestPath(contest.name)}`;
    this.query = { team: isStaff ? entry.team : null };
    this.submissions = new Submissions(path, agent, signal);
    const destination = { route: () => `${this.route}/entry`, query: this.query };
    this.upload = new Upload(destination, server, this.submissions, signal);
    this.upload.form.append(h("p", "caption", caps(server), " ", runtimes(server)));
    this.output = new Output(agent, null, signal);
    const tools = this.action(
      () => this.practise(),
      field("Baseline", this.baseline),
      field("Version to play", this.practised),
      h("button", {}, "Start practice"),
    );
    const title = "Practice and tournaments";
    const none = "None yet. A practice match does not count for the results.";
    const listing = { path, parameter: "practice", title, size: 3, none, tools };
    this.practice = entries(agent, listing, signal);
    this.element = h(
      "div",
      "team",
      h(
        "div",
        "facts",
        section("own-entry", isStaff ? "Entry" : "Your entry", null, this.summary, this.picking),
        section("hand-in", "Submit", null, this.upload.form, this.shut, this.upload.status),
      ),
      this.submissions.elements,
      this.practice.element,
      this.output.element,
    );
  }

  async show(query: URLSearchParams): Promise<void> {
    await Promise.all([this.submissions.show(query), this.practice.show?.(query)]);
  }

  draw({ contest, entry, versions }: TeamNews): void {
    const advice = "To hand in, submit an archive. It counts once the server has accepted it.";
    patch(
      this.summary,
      entrySummary(entry),
      !entry.agent && h("p", "muted", advice),
      h("p", "muted", "Members: ", members(entry)),
    );
    const numbered = versions.map(({ version, created }): [string, string] => [
      String(version),
      `Version ${version} · ${dateAndTime(created)}`,
    ]);
    offer(this.choice, [["0", "Always the latest"], ...numbered]);
    const picked = splitVersion(entry.picked ? entry.agent : "")?.number ?? "0";
    if (picked !== this.picked) this.choice.value = this.picked = picked;
    offer(this.practised, [["", "The one that counts"], ...numbered]);
    const baselines = contest.baselines.length ? contest.baselines : ["builtin:careful"];
    offer(
      this.baseline,
      baselines.map((spec) => [spec, spec]),
    );
    this.output.offer(versions);
    this.practice.element.hidden = this.output.element.hidden = !versions.length;
  }

  /** Outside its time a team may not change its entry, but the staff may. */
  setTime(time: "early" | "open" | "late"): void {
    const allowed = this.isStaff || time === "open";
    this.upload.form.hidden = !allowed;
    this.picking.hidden = !allowed || this.choice.length < 2;
    const why = {
      early: "The contest is not open yet.",
      open: "",
      late: this.isStaff ? "The team's deadline has passed." : "Your deadline has passed.",
    };
    patch(this.shut, why[time]);
  }

  private async pick(): Promise<string> {
    const route = withQuery(`${this.route}/pick`, { ...this.query, version: this.choice.value });
    const { entry } = await ask<{ entry: Entry }>(route, { method: "POST" });
    const version = splitVersion(entry.agent)?.number;
    return entry.picked ? `Version ${version} counts now.` : "The latest version counts now.";
  }

  private async practise(): Promise<string> {
    const [baseline, version] = [this.baseline.value, this.practised.value];
    const request_id = `${this.requestId}-${this.baseline.selectedIndex}-${version}`;
    const query = { ...this.query, baseline, version, request_id };
    const route = withQuery(`${this.route}/practice`, query);
    const { tournament } = await ask<{ tournament: Listed }>(route, { method: "POST" });
    this.requestId = newRequestId();
    return `Started #${tournament.id}.`;
  }

  /** A form that makes one call at a time, and tells what came of it. */
  private action(call: () => Promise<string>, ...controls: Child[]): HTMLElement {
    const status = h("div", { class: "upload", role: "status" });
    let busy = false;
    async function submit(): Promise<void> {
      busy = true;
      fill(status);
      try {
        fill(status, await call());
      } catch (error) {
        fill(status, h("p", "refusal", reason(error)));
      }
      busy = false;
    }
    const controlled = form("row unlock", () => void (busy || submit()), controls);
    return h("div", "action", controlled, status);
  }
}

/** Gives a menu these values and titles, and keeps what is chosen if it is still among them. */
function offer(select: HTMLSelectElement, options: [string, string][]): void {
  const { value } = select;
  const values = options.map(([each]) => each);
  if (values.join() === [...select.options].map((option) => option.value).join()) return;
  fill(
    select,
    options.map(([value, title]) => h("option", { value }, title)),
  );
  if (values.includes(value)) select.value = value;
}
