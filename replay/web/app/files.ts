// Answers the routes from the files that replay/site/static_site.cc writes.
import type { Copy, MatchList, MatchResult, Outline, SeatResult, Tournament } from "./contract";
import { Missing, Unreachable } from "./errors";

const filesKept = 6;
/** The one used last comes last. */
const kept = new Map<string, Promise<unknown>>();

export async function answerFromFiles(route: string): Promise<unknown> {
  const [path = "", search] = route.split("?");
  const query = new URLSearchParams(search);
  const [, tournament, match, moments] =
    /^(.+)\/matches(?:\/([^/]+)(\/moments)?)?$/.exec(path) ?? [];
  if (!tournament) return read(path);
  const { copy, agents } = await read<Tournament & { copy: Copy }>(tournament);
  if (!match) return list(tournament, copy, agents, query);

  const number = Number(match);
  const part = copy.lists.find(({ after, last }) => after < number && number <= last);
  const rows = part ? await read<MatchResult[]>(`${tournament}/after-${part.after}`) : [];
  const row = rows.find((each) => each.match === number);
  if (!row) throw new Missing(`This site has no match ${decodeURIComponent(match)}.`);
  if (row.left_out) {
    const selection = `It has only those ${copy.selection}.`;
    throw new Missing(`The replay of match ${number} was left out of this site. ${selection}`);
  }
  const replay = await read<{ outline: Outline; pages: unknown[] }>(
    `${tournament}/matches/${number}`,
  );
  return moments ? replay.pages[Number(query.get("page"))] : replay.outline;
}

/** Like the server's route, it searches only so far: here, one file. */
async function list(
  tournament: string,
  { lists }: Copy,
  agents: string[],
  query: URLSearchParams,
): Promise<MatchList> {
  for (const name of [query.get("agent"), query.get("opponent")]) {
    if (name && !agents.includes(name)) throw new Error(`There is no agent '${name}' here.`);
  }
  const [after, size] = [Number(query.get("page_token")), Number(query.get("page_size"))];
  const [part, more] = lists.filter(({ last }) => last > after);
  if (!part) return { matches: [], next_page_token: "" };
  const rows = await read<MatchResult[]>(`${tournament}/after-${part.after}`);
  const found = rows.filter((row) => row.match > after && fits(row, query));
  const next = found.length > size ? found[size - 1]?.match : more?.after;
  return { matches: found.slice(0, size), next_page_token: String(next ?? "") };
}

/** The filters of docs/routes.md, and `replay`. */
function fits({ seats, left_out }: MatchResult, query: URLSearchParams): boolean {
  const [agent, opponent, fault] = ["agent", "opponent", "fault"].map((name) => query.get(name));
  if (query.has("replay") && left_out) return false;
  if (query.has("rated") && seats.some(({ absent }) => absent)) return false;
  const rankToBeat = opponent ? seats.find((seat) => seat.agent === opponent)?.rank : 1;
  if (rankToBeat === undefined) return false;
  const isAtFault = ({ illegal, timeouts, forfeited }: SeatResult): boolean =>
    Object.entries({ illegal, timeout: timeouts, forfeit: forfeited }).some(
      ([kind, has]) => has && (!fault || kind === fault),
    );
  return seats.some(
    (seat) =>
      (!agent || seat.agent === agent) &&
      (!query.has("lost") || seat.rank > rankToBeat) &&
      (!(fault ?? query.has("faults")) || isAtFault(seat)),
  );
}

function read<T>(path: string): Promise<T> {
  const file = kept.get(path) ?? download(`${path}.json.gz`);
  kept.delete(path);
  kept.set(path, file);
  for (const old of [...kept.keys()].slice(0, -filesKept)) kept.delete(old);
  file.catch(() => kept.delete(path));
  return file as Promise<T>;
}

async function download(name: string): Promise<unknown> {
  if (location.protocol === "file:") {
    throw new Error(
      "A browser reads this site only from a web server. " +
        "Copy its folder to a file host, or run python3 -m http.server in it.",
    );
  }
  let response: Response;
  let bytes: Blob;
  try {
    response = await fetch(name, { cache: "no-cache" });
    bytes = await response.blob();
  } catch {
    throw new Unreachable();
  }
  if (!response.ok) throw new Missing(`The host answered ${response.status} for ${name}.`);
  try {
    // Some hosts send such a file as encoded, and then the browser has unpacked it already.
    const isPacked = (await bytes.slice(0, 1).text()) === "\x1f";
    const text = isPacked ? bytes.stream().pipeThrough(new DecompressionStream("gzip")) : bytes;
    return await new Response(text).json();
  } catch {
    throw new Error(`The file ${name} is damaged, or the host sent another in its place.`);
  }
}
