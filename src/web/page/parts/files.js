// Files into the page, and out of it.

import { html } from "../core/dom.js";
import { redraw } from "../core/redraw.js";
import { plainProblem } from "../core/server.js";
import { button, controlOf } from "./controls.js";
import { problemBox } from "./problems.js";

/** A folder with more is not a game's, and reading it could take minutes. */
const MOST_FILES = 5000;

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name
 * @param {string} text
 */
export function downloadButton(name, text) {
  return button(name, () => download(name, text), { key: name, class: "download", "aria-label": `Download ${name}` });
}

/** @param {Record<string, string>} files */
export function downloadButtons(files) {
  return Object.entries(files).map(([name, text]) => downloadButton(name, text));
}

/**
 * The files of a drop, with those in any folders. Call it before the event's listener returns.
 * @param {DataTransfer} dropped
 * @returns {Promise<GivenFile[]>}
 */
export async function droppedFiles(dropped) {
  const entries = [...dropped.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(dropped.files);
  const given = [];
  // The loop also reaches the entries that it adds.
  for (const entry of entries) {
    if (given.length > MOST_FILES) break;
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory) {
      entries.push(...(await entriesIn(/** @type {FileSystemDirectoryEntry} */ (entry))));
    } else {
      const file = await new Promise((done) => /** @type {FileSystemFileEntry} */ (entry).file(done, () => done(null)));
      if (file) given.push({ path: entry.fullPath.slice(1), file });
    }
  }
  return given;
}

/** @param {FileSystemDirectoryEntry} folder */
async function entriesIn(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((done) => reader.readEntries(done, () => done([])));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/** @param {FileList | null} files */
function chosenFiles(files) {
  return [...(files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Takes the files that the user drops or chooses, one lot after another, and says how it went. */
export class FileIntake {
  /** @type {Problem[]} */
  #problems = [];
  #queue = Promise.resolve();
  #use;

  /** @param {(files: GivenFile[]) => Promise<Problem[]>} use It gives the problems of the files that it left out. */
  constructor(use) {
    this.#use = use;
  }

  /** @param {GivenFile[]} files */
  take(files) {
    if (files.length === 0) return;
    this.#problems = [];
    this.#queue = this.#queue.then(async () => {
      const tooMany = plainProblem(`this folder has more than ${MOST_FILES} files; choose a smaller one`);
      this.#problems = files.length > MOST_FILES ? [tooMany] : await this.#use(files);
      redraw();
    });
  }

  /**
   * The whole screen takes drops, so this is only a hint of that and a way to choose files.
   * @param {string} label
   * @param {Attributes} attributes Those of the input.
   */
  zone(label, attributes = {}) {
    const onchange = (/** @type {Event} */ event) => {
      const input = controlOf(event);
      this.take(chosenFiles(input.files));
      // The same file may be chosen again, once it is corrected.
      input.value = "";
    };
    return html(
      "label",
      { class: "drop" },
      label,
      html("input", { type: "file", multiple: true, onchange, ...attributes }),
    );
  }

  problems() {
    const ondrawn = (/** @type {Element} */ box) => box.scrollIntoView({ block: "nearest" });
    const dismiss = button("Dismiss", () => (this.#problems = []));
    return (
      this.#problems.length > 0 &&
      html(
        "div",
        { ondrawn },
        this.#problems.map((one) => problemBox(one)),
        dismiss,
      )
    );
  }
}
