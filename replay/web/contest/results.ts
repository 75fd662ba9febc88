// A contest's official results, and the tournaments that they come from.
import { link, tournamentPath } from "../app/address";
import { get } from "../app/api";
import type { Outcome, Placing, Tournament } from "../app/contract";
import { agentName, type Child, h } from "../app/dom";
import { count } from "../app/format";
import { patch } from "../app/patch";
import { ownTeamTag } from "../service/parts";
import { tournamentRow } from "../service/tournaments";
import { PagedSection, section } from "../tournament/section";
import { closeCaption, ratingCaption, ratingTable } from "../tournament/standings";

export class Results {
  readonly ranking = new PagedSection("standings placings", "Results", 20, "Find a team");
  private readonly list = h("ol", "rows listing");
  private readonly finals = section("finals", "The final", null, this.list);
  readonly elements = [this.ranking.element, this.finals];
  /** The address of each spec's matches, in the first of the finals that has it. */
  private readonly matches = new Map<string, string>();
  private readonly read = new Set<string>();

  constructor(private readonly signal: AbortSignal) {}

  async show({ finals, results }: Outcome, ownTeam?: string): Promise<void> {
    patch(
      this.list,
      finals.map((each) => h("li", {}, tournamentRow(each))),
    );
    this.finals.hidden = !finals.length;
    if (!results.length) return void (this.ranking.element.hidden = true);
    for (const { id } of finals) await this.findMatches(id);

    const rows = results.map((row) => ({ ...row, agent: row.team || row.spec }));
    const own = results.find(({ team }) => team === ownTeam);
    const rivals = results.filter(({ team }) => team);
    this.ranking.show((slice) => [
      own?.rated &&
        h(
          "p",
          "own-place",
          `Your team has rank ${own.rank} of ${results.length}`,
          rivals.length < results.length ? ", counting the baselines." : ".",
        ),
      ratingTable(rows, (row) => this.label(row, ownTeam), slice),
      ratingCaption(
        `${closeCaption} These results count late entries and leave out disqualified teams, ` +
          "so they may differ from the final's own standings.",
      ),
    ]);
  }

  private async findMatches(id: string): Promise<void> {
    if (this.read.has(id)) return;
    const path = tournamentPath(id);
    const { standings } = await get<Tournament>(`api/${path}`, this.signal);
    for (const { agent, spec } of standings) {
      if (spec && !this.matches.has(spec)) this.matches.set(spec, link(path, { agent }));
    }
    this.read.add(id);
  }

  private label({ team, spec, beats, faults, forfeits }: Placing, ownTeam?: string): Child {
    const details = [
      team && h("bdi", {}, spec),
      beats.length > 0 && ["beats ", beats.map((each, at) => [at > 0 && ", ", agentName(each)])],
      faults > 0 && count(faults, "fault"),
      forfeits > 0 && count(forfeits, "forfeit"),
    ].filter(Boolean);
    return [
      h("a", { href: this.matches.get(spec) }, agentName(team || spec)),
      team ? ownTeamTag(team, ownTeam) : [" ", h("span", "tag", "Baseline")],
      h(
        "span",
        "detail",
        details.map((detail, at) => [at > 0 && " · ", detail]),
      ),
    ];
  }
}
