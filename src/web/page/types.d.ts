// What the server and the page say to each other. src/web/question.rs and settings.rs have the other side.

/** A scenario, as it was typed into the controls. */
interface Settings {
  game: string;
  players: string[];
  set: Record<string, string>;
  goals: string[];
  across: string[];
  seed: string;
  games: string;
  /** `null` leaves it to the scenario file that `game` names. */
  rotate: boolean | null;
  files: Record<string, string>;
}

interface Version {
  name: string;
  settings: Settings;
}

type Value = string | number | boolean | null | Value[];

interface Key {
  name: string;
  meaning: string;
  usual: string;
  origin: string;
  values: string;
  control: "switch" | "slider" | "menu" | "text";
  range: [low: number, high: number, step: number] | null;
  words: string[];
  /** If it takes a list by seat: the entry of a new seat. */
  seat_entry: Value;
}

interface Game {
  name: string;
  about: string;
  keys: Key[];
  most_used: string[];
  strategies: { name: string; about: string; text: string; searches: boolean }[];
  players: string[];
  most_players: number;
  samples: Record<string, string>;
  reference: Record<"decisions" | "features", Record<string, string>[]>;
  has_report: boolean;
  has_page: boolean;
}

interface Param {
  key: string;
  usual: number | boolean;
  range: [number, number] | null;
}

/** What follows from settings before any game is played. */
interface Outline {
  values: Record<string, Value>;
  overriders: Record<string, string>;
  params: Param[];
  rule_files: Record<string, { plain_text: string; description: string; warnings: string[] }>;
  changes: string[];
  headlines: string[];
  metrics: string[];
  games: number;
  command: string;
  files: Record<string, string>;
}

interface Problem {
  text: string;
  message: string;
  /** The server had no room for the job. */
  isBusy?: boolean;
  place?: { argument?: string; text?: string; file?: string; span?: [number, number] } | null;
}

interface Progress {
  played: number;
  expected: number | null;
}

interface Reading {
  value: string;
  interval: string;
  estimate: { value: number | null; low: number | null; high: number | null };
}

interface Figure {
  name: string;
  meaning: string;
  reading: Reading;
}

interface Chart {
  name: string;
  title: string;
  small: string;
  full: string | null;
  ends: [number, number] | null;
}

/** The fields of a JSON result that the page reads. */
interface Result {
  games: number;
  warnings: string[];
  findings: { text: string }[];
  tables: Record<string, Record<string, Value>[]>;
  points?: { set: Record<string, Value> }[];
  best?: { verdict: string };
  edition?: { set: Record<string, Value> } | null;
  chances?: { step: number; by_seat: { value: number }[] }[];
}

interface View {
  figures: Figure[];
  goals: { goal: string; verdict: string; reading: Reading }[];
  charts: Chart[];
  result: Result;
  best_change: Record<string, string>;
  html: string;
  files: Record<string, string>;
}

interface Stage {
  run: View;
  changes: View | null;
  is_last: boolean;
}

/** What all players can see. `board` is the game's own. */
interface Scene<Board = unknown> {
  players: Record<string, number>[];
  board: Board;
}

interface GameEvent {
  round: number;
  /** From 0. */
  seat: number;
  kind: string;
  text: string;
  details: Record<string, string | number | boolean>;
}

interface Offer {
  name: string;
  features: Record<string, number | null>;
}

interface Asked {
  decision: string;
  meaning: string;
  seat: number;
  options: Offer[];
}

interface Playthrough {
  game: number;
  seats: string[];
  events: GameEvent[];
  /** After the first, each `scene` holds only what has changed. */
  steps: { decisions: number; events: number; scene: unknown }[];
  ending: string | null;
  winners: number[];
  asked: Asked | null;
  command: string;
}

interface Takeover {
  seat: number;
  after: number;
  luck: number;
  choices: (string | null)[];
  has_left: boolean;
}

interface Question<Answer> {
  settings: Settings;
  ask: string | object;
  onAnswer: (answer: Answer) => void;
  onProgress?: (progress: Progress) => void;
  onProblem: (problem: Problem) => void;
  /** After the last answer or the problem, unless it was cancelled. */
  onEnd?: () => void;
}

type Child = Node | string | false | null | undefined | Child[];

/** What `src/games/NAME/page/index.js` exports. */
interface GamePage<Board = unknown> {
  /** `events` are those of the step that led to `scene`. */
  board(scene: Scene<Board>, events: GameEvent[]): Element;
  player(scene: Scene<Board>, seat: number): Child;
  option(decision: string, offer: Offer, scene: Scene<Board>, seat: number): [label: string, note: string];
  editor?(screen: import("./core/screen.js").Screen): Child;
  /** The decisions that a match saved in format 1 holds no choices for. */
  unaskedInFormat1?: string[];
}
