// What the JSON routes give. docs/routes.md describes each field.

export interface Site {
  /** A server has this in place of `tournament`. */
  service?: boolean;
  tournament?: string;
  /** Only in a file from `replay --html`. */
  match?: number;
  /** Only from `unoref play`. */
  play?: boolean;
  /** Only on the static site of a contest. */
  contest?: Outcome;
}

export type Rules = Record<string, string | number | boolean>;

export interface Rating {
  rank: number;
  agent: string;
  matches: number;
  wins: number;
  rating: number;
  rating_low: number;
  rating_high: number;
}

export interface Standing extends Rating {
  /** Only on a server. */
  spec?: string;
  rated: boolean;
  close_to_previous: boolean;
  illegal: number;
  timeouts: number;
  missed_uno: number;
  forfeits: number;
  retired: boolean;
  think_ms_median: number;
  think_ms_p99: number;
}

export interface HeadToHead {
  agents?: string[];
  met?: number[][];
  ahead?: number[][];
}

export interface Series {
  scores: number[];
  first_match: number;
  last_match: number;
}

export interface StageTable extends Series {
  agents: string[];
  tie_breaks?: Series[];
}

export interface Tie {
  stage: number;
  winners: string[];
  losers: string[];
  tie_breaks: number;
  decided_by: "tie_break" | "lot" | "entry_order";
}

export interface Stage {
  byes: string[];
  tables: StageTable[];
}

export type State = "running" | "complete" | "cancelled";

export interface Queued {
  queue_place: number;
  waiting: string;
}

/** What a server adds to a tournament. */
export interface Hosting extends Queued {
  /** Empty once that user is deleted. */
  owner: string;
  created: string;
  state: State;
  origin: "user" | "ladder" | "import" | "final" | "late_entry";
  /** Whose ladder, practice or final it is, if any. */
  contest: string;
  hidden: boolean;
}

/** What a static site adds to a tournament. */
export interface Copy {
  /** Words to follow "those", or empty if no replay is left out. */
  selection: string;
  matches: number;
  replays: number;
  /** Each file of the list has the matches above `after`, up to `last`. */
  lists: { after: number; last: number }[];
}

export interface Tournament extends Partial<Hosting> {
  title: string;
  complete: boolean;
  loading: boolean;
  /** Only for a run folder. */
  stopped?: boolean;
  size: number;
  finished: number;
  rounds: number;
  decisions: number;
  seconds: number;
  commitment: string;
  seal: string;
  digest: string;
  verdict?: string;
  format: string;
  seats: number;
  paired: boolean;
  agents: string[];
  preset: string;
  rules: Rules;
  move_time_ms: number;
  match_time_ms: number;
  strict: boolean;
  fault_limit: number;
  beacon: string;
  standings: Standing[];
  head_to_head: HeadToHead;
  stages?: Stage[];
  bracket?: { ties: Tie[] };
  notices?: string[];
  copy?: Copy;
}

export interface SeatResult {
  agent: string;
  rank: number;
  score: number;
  illegal: number;
  timeouts: number;
  forfeited: boolean;
  absent: boolean;
}

export interface MatchResult {
  match: number;
  rounds: number;
  seats: SeatResult[];
  /** On a static site that lacks its replay. */
  left_out?: boolean;
}

export interface MatchList extends Paged {
  matches: MatchResult[];
}

export interface Mark {
  moment: number;
  seat: number;
  kind: "fault" | "forfeit" | "catch" | "challenge" | "cut";
}

export interface Outline {
  match: number;
  agents: string[];
  preset: string;
  complete: boolean;
  ranks: number[] | null;
  seat: number | null;
  moments: number;
  rounds: { moment: number; winner: number }[];
  marks: Mark[];
}

export interface GameEvent {
  event: number;
  kind: string;
  seat?: number;
  text: string;
  public_text?: string;
}

export interface Decision {
  seat: number;
  legal: string[];
  answer: string;
  think_ms: number;
  note?: string;
  fault?: "illegal" | "timeout";
  reason?: string;
  by_referee?: boolean;
}

export interface Moment {
  moment: number;
  round: number;
  events: GameEvent[];
  hands: (string | null)[];
  hand_sizes: number[];
  top: string;
  colour: string;
  direction: number;
  pending: number;
  draw_pile_size: number;
  scores: number[];
  forfeited: number[];
  prompt: string;
  asked: number[];
  decisions: Decision[];
}

/** In a review, chances run from 0 to 1, and each `error` is a standard error. */
export interface AnswerValue {
  answer: string;
  chance: number;
  error: number;
  /** Over the answer that was played, or at an open decision, over the best. */
  gain: number;
  gain_error: number;
}

export interface ReviewedDecision {
  seat: number;
  /** How many answers were legal. `answers` may have only the best of them. */
  legal: number;
  answers: AnswerValue[];
  /** An open decision has none of the rest. */
  played?: string;
  better?: string;
  cost?: number;
  error?: number;
  mistake?: { kind: string; text: string } | null;
}

export interface ReviewedMoment {
  moment: number;
  chances: number[];
  errors: number[];
  luck: { seat: number; change: number; error: number }[];
  decisions: ReviewedDecision[];
}

export interface RoundReview {
  round: number;
  seat: number | null;
  whole: boolean;
  moments: ReviewedMoment[];
}

export interface Paged {
  next_page_token: string;
}

export interface Listed extends Hosting {
  id: string;
  title: string;
  size: number;
  finished: number;
}

export interface TournamentList extends Paged {
  tournaments: Listed[];
}

export interface Version {
  name: string;
  version: number;
  owner: string;
  created: string;
  lent: boolean;
  available: boolean;
  set_aside: string;
}

export interface AgentList extends Paged {
  agents: Version[];
}

export interface VersionList extends Paged {
  versions: Version[];
}

export interface Logs {
  build_output: string;
  run_output: string;
  tournament: string;
  tournaments: Listed[];
}

export interface Submission extends Queued {
  id: string;
  name: string;
  owner: string;
  created: string;
  state: "waiting" | "building" | "accepted" | "refused" | "set_aside";
  failed_step?: "unpack" | "build" | "start" | "check" | "name";
  agent: string;
}

export interface SubmissionReport {
  submission: Submission;
  output: string;
}

export interface SubmissionList extends Paged {
  submissions: Submission[];
}

export interface Server {
  bot_size_mib: number;
  bot_memory_mib: number;
  bot_cores: number;
  runtimes: string[];
}

export interface Rung extends Rating {
  spec: string;
  owner: string;
  /** Only for a contest's entry. */
  team?: string;
}

export interface Ladder {
  standings: Rung[];
  playing: boolean;
  rules: string;
  seats: number;
}

export interface Contest {
  name: string;
  title: string;
  state: "announced" | "open" | "closed" | "playing" | "played" | "published";
  opens: string;
  deadline: string;
  baselines: string[];
  hidden: boolean;
  commitment: string;
  rules: { key: string; value: string }[];
}

export interface ContestList {
  contests: Contest[];
}

export interface Entry {
  team: string;
  agent: string;
  handed_in: string;
  picked: boolean;
  agent_name: string;
  deadline: string;
  unjudged: number;
  refused: number;
  set_aside: boolean;
  disqualified: string;
  frozen: string;
  members: { user: string; name: string; email: string }[];
}

export interface EntryList {
  entries: Entry[];
  missing: Entry[];
  assistants: string[];
}

export interface Placing extends Omit<Rating, "agent"> {
  team: string;
  spec: string;
  rated: boolean;
  close_to_previous: boolean;
  faults: number;
  forfeits: number;
  beats: string[];
}

export interface Act {
  time: string;
  by: string;
  text: string;
}

/** What anybody may know of a contest. */
export interface Outcome {
  contest: Contest;
  finals: Listed[];
  results: Placing[];
}

export interface ContestView extends Outcome {
  now: string;
  role: "visitor" | "entrant" | "assistant" | "organiser";
  user: string;
  entry?: Entry;
  history: Act[];
}
