// Asks the server, and notices when it is out of reach.

import { redraw } from "./redraw.js";

const HEARTBEAT_MS = 2000;
const RETRY_MS = 1000;
/** A job that has just been cancelled may still fill the server. So the first refusals are retried soon, and not shown. */
const QUIET_RETRIES = 4;
const QUIET_RETRY_MS = 30;
/** The limit in src/web/routes.rs. The server may hang up on a larger request, without saying why. */
const LARGE_BYTES = 4 << 20;

const NO_ANSWER = "Waiting for the workbench, which does not answer.";

/** `lost` while nothing answers, and `replaced` once a server with another secret does. */
export const connection = { state: "fine" };

/** @param {string} message */
export function plainProblem(message) {
  return /** @type {Problem} */ ({ message });
}

/**
 * The messages that answer one request. While the server is busy or out of reach, it says so and asks again.
 * Aborting closes the connection, which cancels the job.
 * @param {string} path
 * @param {Blob} body
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Message>}
 */
async function* messages(path, body, signal) {
  for (let attempt = 0; !signal?.aborted; attempt++) {
    try {
      const response = await fetch(path, { method: "POST", body, signal });
      if (response.ok && response.body) return yield* jsonLines(response.body);
      const reason = (await response.text()).trim();
      if (response.status === 429 && attempt < QUIET_RETRIES) {
        await pause(QUIET_RETRY_MS);
        continue;
      }
      // A status from 502 on is that of a proxy which cannot reach the server.
      if (response.status === 429) yield { delay: reason };
      else if (response.status >= 502) yield { delay: NO_ANSWER };
      else return yield { problem: plainProblem(reason) };
    } catch {
      if (signal?.aborted) return;
      if (body.size > LARGE_BYTES)
        return yield { problem: plainProblem("The workbench takes at most 4 MiB of files.") };
      yield { delay: NO_ANSWER };
    }
    await pause(RETRY_MS);
  }
}

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream */
async function* jsonLines(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/**
 * @param {Question} question
 * @param {AbortSignal} [signal]
 */
export function messagesAbout(question, signal) {
  return messages("ask", new Blob([JSON.stringify(question)]), signal);
}

/**
 * The one answer to a short question. It is rejected with a `Problem`.
 * @template Answer
 * @param {Settings} settings
 * @param {Ask} ask
 * @returns {Promise<Answer>}
 */
export function answerTo(settings, ask) {
  return firstAnswer(messagesAbout({ settings, ask }));
}

/**
 * A file's text, in whichever encoding it was saved. It is rejected with a `Problem`.
 * @param {File} file
 * @returns {Promise<string>}
 */
export async function textOf(file) {
  if (file.size > LARGE_BYTES) throw plainProblem(`\`${file.name}\` is larger than 4 MiB, the workbench's limit`);
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) throw plainProblem(`\`${file.name}\` cannot be read`);
  return firstAnswer(messages(`text/${encodeURIComponent(file.name)}`, new Blob([bytes])));
}

/**
 * @template Answer
 * @param {AsyncGenerator<Message>} stream
 */
async function firstAnswer(stream) {
  for await (const { answer, problem } of stream) {
    if (problem) throw problem;
    if (answer !== undefined) return /** @type {Answer} */ (answer);
  }
  throw UNANSWERED;
}

export const UNANSWERED = plainProblem("The job ended without an answer.");

/** A restarted server has another secret, so it is not asked again. */
export async function keepInTouch() {
  while (connection.state !== "replaced") {
    await pause(HEARTBEAT_MS);
    const response = await fetch("jobs").catch(() => null);
    const state = response?.ok ? "fine" : response?.status === 403 ? "replaced" : "lost";
    if (state !== connection.state) redraw();
    connection.state = state;
  }
}

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}
