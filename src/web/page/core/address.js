// Settings in the part of the address after `#`, which no request carries.

/** Browsers take some millions of characters. Beyond this the files stay out, and come from storage. */
const LONGEST = 200_000;
/** Browsers refuse more than about ten changes of address in a second. */
const PAUSE_MS = 150;

const fields = new URLSearchParams(location.hash.slice(1));

/** What the address held when the page was opened. */
export const opened = {
  game: fields.get("game"),
  screen: fields.get("screen"),
  /** It names a game, and leaves the settings or the files to storage. */
  resumes: fields.has("resume"),
  lacksFiles: fields.has("kept-files"),
  /** @type {Settings} */
  settings: {
    game: fields.get("game") ?? "",
    players: fields.getAll("player"),
    set: under("set."),
    goals: fields.getAll("goal"),
    across: fields.getAll("across"),
    seed: fields.get("seed") ?? "",
    games: fields.get("games") ?? "",
    rotate: fields.has("rotate"),
    files: under("file."),
  },
};

/** @param {string} prefix */
function under(prefix) {
  const own = [...fields].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value]));
}

/**
 * @param {string} screen
 * @param {Settings} settings
 */
function fragment(screen, { game, players, set, goals, across, seed, games, rotate, files }) {
  const always = [
    ...Object.entries({ screen, game, seed, games, rotate: rotate ? "yes" : "" }).filter(([, value]) => value),
    ...players.map((player) => ["player", player]),
    ...Object.entries(set).map(([key, value]) => [`set.${key}`, value]),
    ...goals.map((goal) => ["goal", goal]),
    ...across.map((tables) => ["across", tables]),
  ];
  const whole = new URLSearchParams([
    ...always,
    ...Object.entries(files).map(([name, text]) => [`file.${name}`, text]),
  ]);
  return `#${String(whole).length <= LONGEST ? whole : new URLSearchParams([...always, ["kept-files", "yes"]])}`;
}

/** @type {string | null} */
let unwritten = null;
let isPausing = false;

/**
 * @param {string} screen
 * @param {Settings} settings
 */
export function showInAddress(screen, settings) {
  unwritten = fragment(screen, settings);
  if (!isPausing) write();
}

function write() {
  isPausing = unwritten !== null;
  if (unwritten === null) return;
  history.replaceState(null, "", unwritten);
  unwritten = null;
  setTimeout(write, PAUSE_MS);
}

/**
 * A page serves one game, so another game is another load.
 * @param {string} game
 * @param {Settings} [settings] Without them, the work on that game goes on.
 */
export function goToGame(game, settings) {
  unwritten = null;
  location.hash = settings ? fragment("", settings) : `#${new URLSearchParams({ game, resume: "yes" })}`;
}

addEventListener("hashchange", () => location.reload());
