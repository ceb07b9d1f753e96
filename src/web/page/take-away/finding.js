// Finds the scenarios among the files that were given, and the files that each one names.

import { plainProblem } from "../core/server.js";
import { isStrategy } from "../settings/files.js";
import { asWritten } from "../settings/values.js";

/** Each is sent to the server in turn. */
const MOST_CANDIDATES = 100;

/**
 * @typedef {object} Reader
 * @property {(file: File) => Promise<string>} textOf
 * @property {(settings: Settings) => Promise<Settings>} open Both are rejected with a `Problem`.
 */

/**
 * `reused` names the files that it took from those at hand.
 * @typedef {{path: string, settings?: Settings, reused?: string[], problem?: Problem}} Found
 */

/**
 * Every scenario, game file or result, with its settings or with what keeps it from opening.
 * @param {GivenFile[]} given
 * @param {Reader} reader
 * @param {GivenFile[]} atHand The files that the page has already. One serves only if no given file has its name.
 * @returns {Promise<Found[]>}
 */
export async function scenariosAmong(given, reader, atHand = []) {
  const spare = atHand.filter((one) => given.every(({ path }) => baseName(path) !== one.path));
  const candidates = given.filter(({ path }) => /\.(toml|json|py)$/i.test(path) && baseName(path) !== "evenodds.py");
  if (candidates.length > MOST_CANDIDATES) {
    const problem = plainProblem(`there are over ${MOST_CANDIDATES} possible scenarios here; choose a smaller folder`);
    return [{ path: "", problem }];
  }
  const found = [];
  for (const { path, file } of candidates) {
    try {
      const text = await reader.textOf(file);
      if (!/\.py$/i.test(path) && isStrategy(text)) continue;
      const { settings, used } = await opened(path, text, [...given, ...spare], reader);
      const reused = used.filter((name) => spare.some((one) => one.path === name));
      found.push({ path, settings, reused });
    } catch (problem) {
      found.push({ path, problem: /** @type {Problem} */ (problem) });
    }
  }
  return found;
}

/**
 * The server says which file it lacks, and that one is read and added, until it lacks none.
 * @param {string} path
 * @param {string} text
 * @param {GivenFile[]} given
 * @param {Reader} reader
 */
async function opened(path, text, given, reader) {
  const files = { [path]: text };
  /** For each given file that is in use: the path that it stands for. */
  const uses = new Map([[path, path]]);
  for (;;) {
    try {
      const settings = await reader.open({ ...asWritten(path), rotate: null, files });
      return { settings, used: [...uses.keys()] };
    } catch (problem) {
      const wanted = /** @type {Problem} */ (problem).missing_file;
      if (!wanted || Object.hasOwn(files, wanted)) throw problem;
      const match = fileFor(simplified(wanted), given, uses);
      uses.set(match.path, simplified(wanted));
      files[wanted] = await reader.textOf(match.file);
    }
  }
}

/**
 * The file at a path, or else the only one of its name. One file never stands for two paths.
 * @param {string} path
 * @param {GivenFile[]} given
 * @param {Map<string, string>} uses
 */
function fileFor(path, given, uses) {
  const exact = given.filter((one) => one.path === path);
  const matches = exact.length > 0 ? exact : given.filter((one) => baseName(one.path) === baseName(path));
  const help = "choose the folder that holds the scenario and all its files";
  if (matches.length === 0) throw { message: `the scenario names \`${path}\`, which is not among these files`, help };
  if (matches.length > 1) throw { message: `several of these files could be \`${path}\``, help };
  const use = uses.get(matches[0].path) ?? path;
  if (use !== path) throw { message: `one file cannot be both \`${use}\` and \`${path}\``, help };
  return matches[0];
}

/**
 * With `/` between its parts, and without `.` or a `..` that it need not have.
 * @param {string} path
 */
function simplified(path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * A browser saves every download into one folder. So this gives files their bare names, also where they name each other.
 * @param {Record<string, string>} files
 */
export function inOneFolder(files) {
  const nested = Object.keys(files).filter((path) => path.includes("/"));
  /** @type {Record<string, string>} */
  const flat = {};
  for (const [path, text] of Object.entries(files)) {
    flat[baseName(path)] = nested.reduce((text, other) => text.split(other).join(baseName(other)), text);
  }
  return flat;
}
