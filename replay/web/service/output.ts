import { agentPath, withQuery } from "../app/address";
import { get } from "../app/api";
import type { Logs, Version } from "../app/contract";
import { agentName, fill, form, h } from "../app/dom";
import { reason } from "../app/errors";
import { authorisation } from "../app/token";
import { section } from "../tournament/section";
import { field, printed } from "./parts";
import { tokenInput } from "./token";

/** What any version of an agent printed, for whoever has its owner's token. */
export class Output {
  readonly element: HTMLElement;
  private readonly version = h("select");
  private readonly tournament = h("select");
  private readonly tournamentField = field("Tournament", this.tournament);
  private readonly problem = h("p", { class: "refusal", role: "alert" });
  private readonly body = h("div", "outputs");
  private requests = 0;

  /** With `owner` it asks for that user's token. Without, the page has signed the user in. */
  constructor(
    private readonly agent: string,
    private readonly owner: string | null,
    private readonly signal: AbortSignal,
  ) {
    const choice = form(
      "row unlock",
      () => void this.load(),
      owner !== null && field("Token", tokenInput()),
      field("Version", this.version),
      this.tournamentField,
      h("button", {}, "Show output"),
    );
    this.version.addEventListener("change", () => {
      this.clear();
      choice.requestSubmit();
    });
    this.tournament.addEventListener("change", () => choice.requestSubmit());
    this.element = section("output", "Output", null, choice, this.problem, this.body);
  }

  /** The latest is chosen, unless the output of one that still exists has been asked for. */
  offer(versions: Version[]): void {
    const numbers = versions.map(({ version }) => String(version));
    const { value, options } = this.version;
    if (numbers.join() === [...options].map((option) => option.value).join()) return;
    fill(
      this.version,
      numbers.map((number) => h("option", {}, number)),
    );
    if (this.requests && numbers.includes(value)) this.version.value = value;
    else this.clear();
  }

  private clear(): void {
    const readers =
      this.owner === null
        ? "the team and the staff"
        : [agentName(this.owner), " and the administrator"];
    fill(this.tournament);
    this.tournamentField.hidden = true;
    fill(this.body, h("p", "muted", "Only ", readers, " may read it."));
  }

  private async load(): Promise<void> {
    const request = ++this.requests;
    const number = this.version.value;
    const isWanted = (): boolean => request === this.requests && number === this.version.value;
    const route = withQuery(`api/${agentPath(`${this.agent}@${number}`)}/logs`, {
      tournament: this.tournament.value,
    });
    fill(this.problem);
    try {
      const logs = await get<Logs>(route, this.signal, authorisation());
      if (isWanted()) this.draw(number, logs);
    } catch (error) {
      if (!isWanted()) return;
      this.clear();
      fill(this.problem, reason(error));
    }
  }

  private draw(number: string, { build_output, run_output, tournament, tournaments }: Logs): void {
    fill(
      this.tournament,
      tournaments.map(({ id, title, origin }) =>
        h("option", { value: id }, `#${id} ${origin === "ladder" ? "(ladder) " : ""}${title}`),
      ),
    );
    this.tournament.value = tournament;
    this.tournamentField.hidden = !tournaments.length;
    fill(
      this.body,
      h("h3", {}, `Build and check of version ${number}`),
      printed("Build output", build_output),
      h("h3", {}, tournament ? `In tournament #${tournament}` : "In play"),
      tournament || run_output
        ? printed("Run output", run_output)
        : h("p", "muted", "No output is kept from any tournament."),
    );
  }
}
