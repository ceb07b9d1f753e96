// What the server and the page say to each other. src/web/question.rs and settings.rs have the other side.

/** A scenario, as it was typed into the controls. */
interface Settings {
  game: string;
  players: string[];
  set: Record<string, string>;
  goals: string[];
  across: string[];
  /** The strategy that is trained again for each set of rules, as a scenario's `adapt` gives it. */
  adapt?: string;
  /** The keys and groups that a search must leave alone. */
  keep?: string[];
  seed: string;
  games: string;
  /** `null` leaves it to the scenario file that `game` names. */
  rotate: boolean | null;
  files: Record<string, string>;
  /**
   * What a change took away, to be brought back when its cause goes. The server never sees it. settings/seating.js keeps
   * parameters and `adapt` here, and a game's page its boards or cut squares, each under names of its own. Under a key's
   * own name is its earlier value, which is forgotten once that key is set.
   */
  aside?: Record<string, string>;
}

/** The settings in hand, with those that Undo and Redo lead to. In each list the nearest is last. */
interface Steps {
  settings: Settings;
  earlier: Settings[];
  undone: Settings[];
}

/** What made a change. */
interface Cause {
  /** `set KEY`, `file NAME`, or an argument such as `goal`. */
  control?: string;
  /** Changes in a row with the same object are undone together, as those of one drag are. */
  gesture?: object;
}

interface Version {
  name: string;
  settings: Settings;
  /** If it holds the work that a tab last left: that tab's name. Its later work takes this version's place. */
  tab?: string;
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
  takes_list: boolean;
  /** What its usual value tells the players. */
  sentence: string;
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
  has_page: boolean;
  has_chances: boolean;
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
  changes: string[];
  headlines: string[];
  metrics: string[];
  games: number;
  command: string;
  files: Record<string, string>;
}

/** What a game makes of a file, such as a map. */
interface FileReading {
  reading?: { plain_text: string; description: string; warnings: string[] };
  problem?: Problem;
}

interface Problem {
  message: string;
  help?: string | null;
  /** An argument with its text, or a stretch of a file. */
  place?: {
    argument?: string;
    text?: string;
    file?: string;
    span?: [number, number];
    line?: number;
    line_text?: string;
  } | null;
  /** The path of a file that the settings name, and lack. */
  missing_file?: string | null;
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
  points?: { table?: Record<string, Value>; set: Record<string, Value>; adapted?: Record<string, Value> }[];
  across?: { set: Record<string, Value>; goals: { goal: string; verdict: string; value: number | null }[] }[];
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
  /** At every table, and with the players who adapt. If the goals need it, `run` does not judge them. */
  whole_run?: View;
}

/** What all players can see. `board` is the game's own. */
interface Scene<Board = unknown> {
  players: Record<string, number>[];
  board: Board;
}

interface GameEvent {
  round: number;
  /** From 0. A line that a game file prints has none. */
  seat: number | null;
  kind: string;
  text: string;
  details: Record<string, string | number | boolean>;
}

interface Offer {
  name: string;
  features: Record<string, number | null>;
  /** What the game adds for its own page. */
  details: Record<string, number> | null;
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
  /** It stopped at `max_rounds`, or is too long to follow. */
  is_cut_short: boolean;
  /** If it was picked by its length: the number of games that it was picked from. */
  picked_among: number | null;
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

type Ask = string | Record<string, Record<string, unknown>>;

interface Question {
  settings: Settings;
  ask: Ask;
}

/** One line of the server's reply. A `delay` is the page's own word for why there is no reply yet. */
interface Message {
  answer?: unknown;
  progress?: Progress;
  problem?: Problem;
  delay?: string;
}

type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

/** An element as a view wants it. */
interface Description {
  tag: string;
  isSvg: boolean;
  attributes: Attributes;
  children: Child[];
}

type Child = Description | string | false | null | undefined | Child[];

/** A file that the user has dropped or chosen, with its path from the folder that they chose. */
interface GivenFile {
  path: string;
  file: File;
}

/** One tab of the workbench. */
interface WorkScreen {
  name: string;
  label: string;
  /** It is called for each drawing while the screen is on show. */
  view(): Child;
  /** Takes the files that are dropped anywhere on the screen. Without it they are opened as a scenario. */
  takeFiles?(files: GivenFile[]): void;
  leave?(): void;
}

/** What `src/games/NAME/page/index.js` exports. */
interface GamePage<Board = unknown> {
  /** `events` are those of the step that led to `scene`. */
  board(scene: Scene<Board>, events: GameEvent[]): Child;
  player(scene: Scene<Board>, seat: number): Child;
  option(decision: string, offer: Offer, scene: Scene<Board>, seat: number): [label: string, note: string];
  /** How the game ended for a seat that did not win, if there is more to say than that. */
  fate?(events: GameEvent[], seat: number): string | undefined;
  editor?: Pick<WorkScreen, "view" | "takeFiles">;
  /** Makes other settings follow a change, on any screen. */
  adjust?(next: Settings, previous: Settings): Settings;
  /** By the start of keys' names: words that people search for, and that those keys' meanings lack. */
  searchWords?: Record<string, string>;
  /** The decisions that a match saved in format 1 holds no choices for. */
  unaskedInFormat1?: string[];
}
