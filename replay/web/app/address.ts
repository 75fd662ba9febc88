// The pages' addresses. All that a link needs is in the fragment, so a file can have them too.

export type Query = Record<string, string | number | null | undefined>;

export function withQuery(path: string, query: Query): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value || value === 0) parameters.set(name, String(value));
  }
  const text = parameters.toString();
  return text ? `${path}?${text}` : path;
}

export function tournamentPath(tournament: string): string {
  return `tournaments/${encodeURIComponent(tournament)}`;
}

export function matchPath(tournament: string, match: number | string): string {
  return `${tournamentPath(tournament)}/matches/${encodeURIComponent(match)}`;
}

export function agentPath(name: string): string {
  return `agents/${encodeURIComponent(name)}`;
}

export function contestPath(name: string): string {
  return `contests/${encodeURIComponent(name)}`;
}

export function teamPath(contest: string, team: string): string {
  return `${contestPath(contest)}/teams/${encodeURIComponent(team)}`;
}

/** The parts of NAME@VERSION, or `null` for any other agent. */
export function splitVersion(spec = ""): { name: string; number: string } | null {
  const [, name, number] = /^(.+)@(\d+)$/.exec(spec) ?? [];
  return name && number ? { name, number } : null;
}

export function link(path: string, query: Query = {}): string {
  return withQuery(`#/${path}`, query);
}

/** The parameter, if it is a whole number. */
export function numberIn(query: URLSearchParams, name: string): number | null {
  const text = query.get(name) ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : null;
}
