// Settings in the part of the address after `#`, which no request carries.

import { entriesUnder, isSame } from "./values.js";

/** Beyond this many characters the files stay out, and the address holds their fingerprint. */
const LONGEST = 200_000;
/** What release 0.2.0 wrote in place of a fingerprint. */
const NO_FINGERPRINT = "yes";

/** @param {string} address */
export function readAddress(address) {
  const fields = new URLSearchParams(address.slice(1));
  const aside = entriesUnder(fields, "aside.");
  const keep = fields.getAll("keep");
  return {
    game: fields.get("game"),
    screen: fields.get("screen"),
    /** It names a game, and leaves the settings to storage. */
    resumes: fields.has("resume"),
    /** The fingerprint of its files, if they were left out. */
    keptFiles: fields.get("kept-files"),
    /** @type {Settings} */
    settings: {
      game: fields.get("game") ?? "",
      players: fields.getAll("player"),
      set: entriesUnder(fields, "set."),
      goals: fields.getAll("goal"),
      across: fields.getAll("across"),
      adapt: fields.get("adapt") || undefined,
      keep: keep.length > 0 ? keep : undefined,
      seed: fields.get("seed") ?? "",
      games: fields.get("games") ?? "",
      rotate: fields.has("rotate"),
      files: entriesUnder(fields, "file."),
      aside: Object.keys(aside).length > 0 ? aside : undefined,
    },
  };
}

/**
 * @param {string} screen
 * @param {Settings} settings
 */
export function addressOf(screen, settings) {
  const { game, players, set, goals, across, adapt, keep, seed, games, rotate, files, aside } = settings;
  const single = { screen, game, seed, games, rotate: rotate ? "yes" : "", adapt: adapt ?? "" };
  const fields = new URLSearchParams([
    ...Object.entries(single).filter(([, value]) => value),
    ...players.map((player) => ["player", player]),
    ...prefixed("set.", set),
    ...goals.map((goal) => ["goal", goal]),
    ...across.map((tables) => ["across", tables]),
    ...(keep ?? []).map((key) => ["keep", key]),
    ...prefixed("aside.", aside ?? {}),
  ]);
  const { encoded, fingerprint } = encodedFiles(files);
  const whole = `#${fields}${encoded && "&"}${encoded}`;
  if (whole.length <= LONGEST) return { address: whole, lacksFiles: false };
  return { address: `#${fields}&kept-files=${fingerprint}`, lacksFiles: true };
}

/**
 * @param {string} prefix
 * @param {Record<string, string>} record
 */
function prefixed(prefix, record) {
  return Object.entries(record).map(([name, value]) => [prefix + name, value]);
}

/** Files may be large, and most changes leave them alone. @type {WeakMap<object, {encoded: string, fingerprint: string}>} */
const encodings = new WeakMap();

/** @param {Record<string, string>} files */
function encodedFiles(files) {
  const known = encodings.get(files);
  if (known) return known;
  const fields = new URLSearchParams(prefixed("file.", files));
  fields.sort();
  const encoded = String(fields);
  const encoding = { encoded, fingerprint: `${encoded.length}-${fnv1a(encoded)}` };
  encodings.set(files, encoding);
  return encoding;
}

/**
 * The 32-bit FNV-1a hash.
 * @param {string} text
 */
function fnv1a(text) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16);
}

/**
 * Finds the files that an address left out. Files that only have the same names will not do.
 * @param {ReturnType<typeof readAddress>} opened
 * @param {Settings[]} known The settings that the browser has kept, the latest first.
 * @returns {{files: Record<string, string> | undefined, isSure: boolean}}
 */
export function filesOfAddress({ keptFiles, settings }, known) {
  if (keptFiles !== NO_FINGERPRINT) {
    const files = known.find((one) => encodedFiles(one.files).fingerprint === keptFiles)?.files;
    return { files, isSure: files !== undefined };
  }
  const alike = known.filter((one) => isSame({ ...one, files: {} }, settings));
  const isSure = alike.length > 0 && alike.every((one) => isSame(one.files, alike[0].files));
  return { files: (alike[0] ?? known[0])?.files, isSure };
}
