import { type Query, withQuery } from "../app/address";
import { ask, newRequestId } from "../app/api";
import type { Server, SubmissionReport } from "../app/contract";
import { type Child, enable, fill, form, h } from "../app/dom";
import { reason, Unreachable } from "../app/errors";
import { count, whole } from "../app/format";
import { authorisation } from "../app/token";
import { field } from "./parts";
import type { Submissions } from "./submissions";

/** Where an archive goes. */
interface Destination {
  /** The form's other fields. */
  fields?: Child;
  /** It may throw, to refuse what those hold. */
  route: () => string;
  query?: Query;
}

/** The form that submits an archive, and then opens it among `submissions`. */
export class Upload {
  readonly form: HTMLElement;
  readonly status = h("div", { class: "upload", role: "status" });
  private readonly file = h("input", { type: "file", required: true });
  private readonly send = h("button", "primary", "Submit");
  /** The same until the server answers, so that sending the same bytes again adds nothing. */
  private requestId = newRequestId();
  private busy = false;

  constructor(
    private readonly destination: Destination,
    private readonly server: Server,
    private readonly submissions: Submissions,
    private readonly signal: AbortSignal,
  ) {
    this.form = form(
      "submission",
      () => void (this.busy || this.submit()),
      field("Archive", this.file, [
        "A zip or tar of the folder with ",
        h("code", {}, "agent.toml"),
        `, of up to ${whole(server.bot_size_mib)} MiB.`,
      ]),
      destination.fields,
      this.send,
    );
  }

  private async submit(): Promise<void> {
    this.setBusy(true);
    this.submissions.close();
    fill(this.status, h("p", {}, h("span", "tag live", "Uploading")));
    try {
      const { submission } = await this.upload();
      this.requestId = newRequestId();
      this.file.value = "";
      fill(this.status);
      if (!this.signal.aborted) this.submissions.open(submission.id);
    } catch (error) {
      const advice = error instanceof Unreachable && " It is safe to submit again.";
      fill(this.status, h("p", "refusal", reason(error), advice));
    }
    this.setBusy(false);
  }

  private async upload(): Promise<SubmissionReport> {
    const query = { ...this.destination.query, request_id: this.requestId, no_wait: "true" };
    const route = withQuery(this.destination.route(), query);
    const headers = authorisation();
    const body = await read(this.file.files?.[0], this.server.bot_size_mib);
    return ask(route, { method: "POST", headers, body });
  }

  private setBusy(busy: boolean): void {
    this.busy = this.file.disabled = busy;
    for (const input of this.form.querySelectorAll("input")) input.readOnly = busy;
    enable(this.send, !busy);
  }
}

export function caps({ bot_memory_mib, bot_cores }: Server): string {
  const share = `${whole(bot_memory_mib)} MiB of memory and ${count(bot_cores, "core")}`;
  return `The server builds it, and checks it in a sandbox. It plays with ${share}.`;
}

export function runtimes({ runtimes }: Server): Child {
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
