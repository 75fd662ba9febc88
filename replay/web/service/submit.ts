import { agentPath, link, withQuery } from "../app/address";
import { ask, reason, Unreachable } from "../app/api";
import type { Submission } from "../app/contract";
import { agentName, type Child, enable, fill, h } from "../app/dom";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { field, heading, printed } from "./parts";
import { authorisation, tokenInput } from "./token";

/** The server's limit. Past it, the server hangs up before a browser reads the reason. */
const maxMebibytes = 32;
const nameRule = "Up to 32 letters, digits, underscores, hyphens and full stops.";

const refusals = {
  broken: "It did not build, or did not start.",
  failed_check: "It failed the check.",
};

export function openSubmit(): Page {
  setTitle("Submit an agent");
  return new SubmitPage();
}

class SubmitPage implements Page {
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
  private readonly status = h("div", { class: "verdict", role: "status" });
  private readonly output = h("div", "outputs");
  private readonly form = h(
    "form",
    "submission",
    field("Archive", this.file, [
      "A zip or tar of the folder with ",
      h("code", {}, "agent.toml"),
      `, of up to ${maxMebibytes} MiB.`,
    ]),
    field("Name", this.name, `${nameRule} Use it again for a new version.`),
    field("Token", this.token, "From the administrator. This tab keeps it until it is closed."),
    this.send,
  );
  readonly element = h(
    "div",
    "page narrow",
    heading("Submit an agent", "The server builds it, and checks it in a sandbox."),
    h("div", "panel", this.form, this.status, this.output),
  );
  /** The same until another file is chosen, so that trying again makes no second version. */
  private requestId = randomId();
  private busy = false;

  constructor() {
    this.file.addEventListener("change", () => (this.requestId = randomId()));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.busy) void this.submit();
    });
  }

  private async submit(): Promise<void> {
    const name = this.name.value.trim();
    this.setBusy(true);
    fill(this.output);
    fill(
      this.status,
      h(
        "p",
        {},
        h("span", "tag live", "Building"),
        " This may take a few minutes. The verdict will appear here.",
      ),
    );
    try {
      const submission = await this.upload(name);
      fill(this.status, verdict(name, submission));
      fill(this.output, h("h3", {}, "Build and check"), printed("Build output", submission.output));
      this.file.value = "";
    } catch (error) {
      const advice = error instanceof Unreachable && " It is safe to submit again.";
      fill(this.status, h("p", "refusal", reason(error), advice));
    }
    this.setBusy(false);
  }

  private async upload(name: string): Promise<Submission> {
    // The server judges names, but these would not reach it as one.
    if (/^\.{0,2}$|\//.test(name)) throw new Error(`That cannot be a name. ${nameRule}`);
    const route = withQuery(`api/${agentPath(name)}`, { request_id: this.requestId });
    const headers = authorisation(this.token);
    return ask(route, { method: "POST", headers, body: await read(this.file.files?.[0]) });
  }

  private setBusy(busy: boolean): void {
    this.busy = this.file.disabled = this.name.readOnly = busy;
    enable(this.send, !busy);
  }
}

function verdict(name: string, { verdict, agent }: Submission): Child {
  if (verdict !== "accepted") {
    return h("p", {}, h("span", "tag bad", "Refused"), ` ${refusals[verdict]} Nothing was kept.`);
  }
  const page = h("a", { class: "link", href: link(agentPath(name)) }, agentName(agent));
  return h("p", {}, h("span", "tag good", "Accepted"), " ", page, " is ready to play.");
}

async function read(file: File | undefined): Promise<ArrayBuffer> {
  if (file && file.size > maxMebibytes * 2 ** 20) {
    throw new Error(`The archive is over the limit of ${maxMebibytes} MiB.`);
  }
  const bytes = await file?.arrayBuffer().catch(() => undefined);
  if (!bytes) throw new Error("The archive has changed or cannot be read. Choose it again.");
  return bytes;
}

/** Unlike `randomUUID`, this works over plain HTTP. */
function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
