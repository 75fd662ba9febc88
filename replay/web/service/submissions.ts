import { agentPath, link } from "../app/address";
import { get } from "../app/api";
import type { Submission, SubmissionList, SubmissionReport } from "../app/contract";
import { agentName, button, type Child, fill, h } from "../app/dom";
import { reason } from "../app/errors";
import { follow } from "../app/follow";
import { dateAndTime } from "../app/format";
import { patch } from "../app/patch";
import { authorisation, keptToken } from "../app/token";
import { queueNote } from "../tournament/progress";
import { section } from "../tournament/section";
import { Listing } from "./listing";
import { nothing, printed } from "./parts";

const states = {
  waiting: ["Waiting", ""],
  building: ["Building", "live"],
  accepted: ["Accepted", "good"],
  refused: ["Refused", "bad"],
  set_aside: ["Set aside", "bad"],
};

const refusals = {
  unpack: "It is not an archive of a folder with a valid agent.toml.",
  build: "It did not build.",
  start: "It did not start.",
  check: "It failed the check.",
  name: "Its name is taken.",
};

/** The submissions of whoever has the token, below the one that the address names. */
export class Submissions {
  readonly elements: HTMLElement[];
  private readonly verdict = h("div", { class: "verdict", role: "status" });
  private readonly output = h("div", "outputs");
  private readonly report = h(
    "section",
    { class: "panel report", "aria-label": "Submission", hidden: true },
    this.verdict,
    this.output,
  );
  private readonly notice = h("div", { role: "alert" });
  private readonly listing: Listing<SubmissionList>;
  private query = new URLSearchParams();
  private request?: AbortController;

  /** On the page at `path`. With `agent`, only those for that agent. */
  constructor(
    private readonly path: string,
    agent: string | null,
    signal: AbortSignal,
  ) {
    this.listing = new Listing<SubmissionList>(
      path,
      {
        route: "api/submissions",
        query: { agent, page_size: agent ? 3 : 10 },
        parameter: "page",
        headers: authorisation,
        draw: (body, { submissions }, isFirst) => {
          const rows = submissions.map((each) => this.row(each));
          patch(body, rows.length ? h("ol", "rows", rows) : nothing(isFirst, "None yet."));
        },
      },
      signal,
    );
    const reload = !agent && button({}, () => this.reload(), "Show submissions");
    this.elements = [
      this.report,
      section("submissions", "Submissions", reload, this.notice, this.listing.element),
    ];
    signal.addEventListener("abort", () => this.close());
  }

  async show(query: URLSearchParams): Promise<void> {
    const same = (name: string): boolean => query.get(name) === this.query.get(name);
    const onlyTurned = same("submission") && query.toString() !== this.query.toString();
    this.query = query;
    if (!keptToken()) {
      return fill(this.notice, h("p", "muted", "To see yours, give your token above."));
    }
    fill(this.notice);
    try {
      await this.listing.show(query);
    } catch (error) {
      this.listing.clear();
      this.close();
      return fill(this.notice, h("p", "refusal", reason(error)));
    }
    if (!onlyTurned && query === this.query) await this.watch(query.get("submission"));
  }

  /** Goes to a submission that was just made. */
  open(id: string): void {
    this.listing.clear();
    const address = link(this.path, { submission: id });
    if (location.hash === address) this.reload();
    else location.hash = address;
  }

  /** Takes down the submission on show. */
  close(): void {
    this.request?.abort();
    this.report.hidden = true;
  }

  private reload(): void {
    this.listing.clear();
    this.close();
    void this.show(this.query);
  }

  private async watch(id: string | null): Promise<void> {
    if (!id) return this.close();
    this.request?.abort();
    const { signal } = (this.request = new AbortController());
    try {
      const headers = authorisation();
      const load = (): Promise<SubmissionReport> =>
        get(`api/submissions/${encodeURIComponent(id)}`, signal, headers);
      const first = await load();
      this.draw(first);
      const onNews = (news: SubmissionReport): void => {
        const { top, bottom } = this.report.getBoundingClientRect();
        this.draw(news);
        if (isOver(news.submission) && bottom > 0 && top < innerHeight) this.reveal();
      };
      void follow(load, first, signal, onNews, (news) =>
        isOver(news.submission) ? "never" : "soon",
      );
    } catch (error) {
      if (signal.aborted) return;
      fill(this.verdict, h("p", "refusal", reason(error)));
      fill(this.output);
    }
    this.reveal();
  }

  private draw({ submission, output }: SubmissionReport): void {
    patch(this.verdict, h("h2", {}, title(submission)), summary(submission));
    fill(
      this.output,
      isOver(submission)
        ? printed("Build output", output)
        : h("p", "muted", "This may take a few minutes. You may close the page and come back."),
    );
  }

  private reveal(): void {
    this.report.hidden = false;
    this.report.scrollIntoView({ block: "nearest" });
  }

  private row(submission: Submission): HTMLElement {
    const href = link(this.path, { ...Object.fromEntries(this.query), submission: submission.id });
    return h(
      "li",
      {},
      h("div", {}, h("strong", {}, title(submission)), summary(submission)),
      h("a", { class: "link", href }, "Output"),
    );
  }
}

function isOver({ state }: Submission): boolean {
  return state !== "waiting" && state !== "building";
}

function title({ id, name }: Submission): Child {
  return [h("span", "muted", `#${id}`), " ", agentName(name)];
}

function summary(submission: Submission): Child {
  const { name, owner, created, state, failed_step, agent } = submission;
  const [label, tone] = states[state];
  return [
    h("p", "muted provenance", "Submitted by ", agentName(owner), ` · ${dateAndTime(created)}`),
    h(
      "p",
      {},
      h("span", `tag ${tone}`, label),
      " ",
      agent && [
        h("a", { class: "link", href: link(agentPath(name)) }, agentName(agent)),
        " is ready to play.",
      ],
      failed_step && refusals[failed_step],
      state === "set_aside" &&
        "The workers kept failing, which need not be its fault. Submit it again.",
    ),
    queueNote(submission),
  ];
}
