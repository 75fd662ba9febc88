import { agentPath, withQuery } from "../app/address";
import { ask, get, reason, Unreachable } from "../app/api";
import type { Server, SubmissionReport } from "../app/contract";
import { type Child, enable, fill, h } from "../app/dom";
import { count, whole } from "../app/format";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { field, heading } from "./parts";
import { Submissions } from "./submissions";
import { authorisation, tokenInput } from "./token";

const nameRule = "Up to 32 letters, digits, underscores, hyphens and full stops.";

export async function openSubmit(_: string[], signal: AbortSignal): Promise<Page> {
  const server = await get<Server>("api/server", signal);
  setTitle("Submit an agent");
  return new SubmitPage(server, signal);
}

class SubmitPage implements Page {
  readonly element: HTMLElement;
  private readonly file = h("input", { type: "file", required: true });
  private readonly name = h("input", {
    type: "text",
    required: true,
    dir: "auto",
    autocapitalize: "off",
    spellcheck: "false",
  });
  private readonly token = tokenInput();
  private readonly send = h("button", "primary", "Submit");
  private readonly status = h("div", { class: "upload", role: "status" });
  private readonly submissions: Submissions;
  /** The same until the server answers, so that sending the same bytes again adds nothing. */
  private requestId = randomId();
  private busy = false;

  constructor(
    private readonly server: Server,
    private readonly signal: AbortSignal,
  ) {
    this.submissions = new Submissions(this.token, signal);
    const form = h(
      "form",
      "submission",
      field("Archive", this.file, [
        "A zip or tar of the folder with ",
        h("code", {}, "agent.toml"),
        `, of up to ${whole(server.bot_size_mib)} MiB.`,
      ]),
      field("Name", this.name, `${nameRule} Use it again for a new version.`),
      field("Token", this.token, "From the administrator. This tab keeps it until it is closed."),
      this.send,
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.busy) void this.submit();
    });
    this.element = h(
      "div",
      "page narrow",
      heading("Submit an agent", caps(server), runtimes(server)),
      h("div", "panel", form, this.status),
      this.submissions.elements,
    );
  }

  show(query: URLSearchParams): Promise<void> {
    return this.submissions.show(query);
  }

  private async submit(): Promise<void> {
    this.setBusy(true);
    this.submissions.close();
    fill(this.status, h("p", {}, h("span", "tag live", "Uploading")));
    try {
      const { submission } = await this.upload(this.name.value.trim());
      this.requestId = randomId();
      this.file.value = "";
      fill(this.status);
      if (!this.signal.aborted) this.submissions.open(submission.id);
    } catch (error) {
      const advice = error instanceof Unreachable && " It is safe to submit again.";
      fill(this.status, h("p", "refusal", reason(error), advice));
    }
    this.setBusy(false);
  }

  private async upload(name: string): Promise<SubmissionReport> {
    // The server judges names, but these would not reach it as one.
    if (/^\.{0,2}$|\//.test(name)) throw new Error(`That cannot be a name. ${nameRule}`);
    const query = { request_id: this.requestId, no_wait: "true" };
    const headers = authorisation(this.token);
    const body = await read(this.file.files?.[0], this.server.bot_size_mib);
    return ask(withQuery(`api/${agentPath(name)}`, query), { method: "POST", headers, body });
  }

  private setBusy(busy: boolean): void {
    this.busy = this.file.disabled = this.name.readOnly = busy;
    enable(this.send, !busy);
  }
}

function caps({ bot_memory_mib, bot_cores }: Server): string {
  const share = `${whole(bot_memory_mib)} MiB of memory and ${count(bot_cores, "core")}`;
  return `The server builds it, and checks it in a sandbox. It plays with ${share}.`;
}

function runtimes({ runtimes }: Server): Child {
  if (!runtimes.length) return "This server offers no extra runtimes.";
  return [
    "Its ",
    h("code", {}, "agent.toml"),
    " may ask for ",
    runtimes.map((name, index) => [index > 0 && " or ", h("code", {}, `runtime = "${name}"`)]),
    ".",
  ];
}

/** Past its limit, the server hangs up before a browser reads the reason. */
async function read(file: File | undefined, maxMebibytes: number): Promise<ArrayBuffer> {
  if (file && file.size > maxMebibytes * 2 ** 20) {
    throw new Error(`The archive is over the limit of ${whole(maxMebibytes)} MiB.`);
  }
  const bytes = await file?.arrayBuffer().catch(() => undefined);
  if (!bytes) throw new Error("The archive has changed or cannot be read. Choose it again.");
  return bytes;
}

/** Unlike `randomUUID`, this works over plain HTTP. */
function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
