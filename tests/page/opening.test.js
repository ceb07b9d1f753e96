import assert from "node:assert/strict";
import { test } from "node:test";

import { inOneFolder, scenariosAmong } from "../../src/web/page/take-away/finding.js";

/** Here a scenario's text is the paths that it names, and it opens to their texts. */
const reader = {
  textOf: async (text) => text,
  async open({ game, files }) {
    const named = files[game].split(" ");
    const missing = named.find((path) => !Object.hasOwn(files, path));
    if (missing) throw { message: "missing", missing_file: missing };
    return named.map((path) => files[path]);
  },
};

async function opened(files) {
  const given = Object.entries(files).map(([path, file]) => ({ path, file }));
  const [{ settings, problem }, ...others] = await scenariosAmong(given, reader);
  assert.deepEqual(others, []);
  return settings ?? problem.message;
}

test("a file is found by its path, or else by its name", async () => {
  const files = { "s.toml": "x/../a/m.txt b\\m.txt deep/n.txt a/m.txt", "a/m.txt": "A", "b/m.txt": "B", "n.txt": "N" };
  assert.deepEqual(await opened({ ...files, "bot.toml": "[decide]" }), ["A", "B", "N", "A"]);
});

test("a name that could mean two files, or stand for two, is refused", async () => {
  assert.match(await opened({ "s.toml": "c/m.txt", "a/m.txt": "", "b/m.txt": "" }), /several of these files/);
  assert.match(await opened({ "s.toml": "a/m.txt b/m.txt", "m.txt": "" }), /cannot be both/);
  assert.match(await opened({ "s.toml": "bots/s.toml" }), /cannot be both/);
  assert.match(await opened({ "s.toml": "m.txt" }), /names `m.txt`, which is not among/);
});

test("downloads name each other by their bare names", () => {
  const files = { "edition.toml": 'files = ["edition-files/m.txt"]', "edition-files/m.txt": "*" };
  assert.deepEqual(inOneFolder(files), { "edition.toml": 'files = ["m.txt"]', "m.txt": "*" });
});
