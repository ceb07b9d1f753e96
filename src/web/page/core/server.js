// Asks the server, and notices when it has stopped.

const HEARTBEAT_MS = 3000;
/** While a hand is on a slider, a job gets this long to show its first figures before the next one replaces it. */
const GRACE_MS = 120;
const RETRY_MS = 1000;

const STOPPED = "The workbench has stopped.";

/** Sends `stopped` when the server no longer answers. */
export const connection = new EventTarget();

/**
 * @param {string} text
 * @returns {Problem}
 */
export function plainProblem(text) {
  return { text, message: text };
}

/**
 * Streams the answers to one question. Aborting closes the connection, which cancels the job.
 * @template Answer
 * @param {string} path
 * @param {BodyInit} body
 * @param {Omit<Question<Answer>, "settings" | "ask">} listener
 * @param {AbortSignal} [signal]
 */
async function post(path, body, listener, signal) {
  for await (const message of messages(path, body, signal)) {
    if (signal?.aborted) return;
    if (message.problem) listener.onProblem(message.problem);
    else if (message.progress) listener.onProgress?.(message.progress);
    else listener.onAnswer(/** @type {Answer} */ (message.answer));
  }
  if (!signal?.aborted) listener.onEnd?.();
}

/**
 * @param {string} path
 * @param {BodyInit} body
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<{answer?: unknown, progress?: Progress, problem?: Problem}>}
 */
async function* messages(path, body, signal) {
  try {
    const response = await fetch(path, { method: "POST", body, signal });
    if (!response.ok || !response.body) {
      return yield { problem: { ...plainProblem((await response.text()).trim()), isBusy: response.status === 429 } };
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) yield JSON.parse(line);
    }
  } catch {
    if (signal?.aborted) return;
    // The server also hangs up on a request that is far too large.
    yield { problem: plainProblem((await isRunning()) ? "The workbench broke off. Is a file too large?" : STOPPED) };
  }
}

async function isRunning() {
  const response = await fetch("jobs").catch(() => null);
  if (!response?.ok) connection.dispatchEvent(new Event("stopped"));
  return response?.ok;
}

/** A restarted server has another secret, so one that has stopped is not asked again. */
export function keepInTouch() {
  setTimeout(async () => (await isRunning()) && keepInTouch(), HEARTBEAT_MS);
}

/**
 * The one answer to a short question. It is rejected with a `Problem`.
 * @template Answer
 * @param {Settings} settings
 * @param {string | object} ask
 * @returns {Promise<Answer>}
 */
export function answerTo(settings, ask) {
  return new Promise((onAnswer, onProblem) => post("ask", JSON.stringify({ settings, ask }), { onAnswer, onProblem }));
}

/**
 * A file's text, in whichever encoding it was saved. It is rejected with a `Problem`.
 * @param {File} file
 * @returns {Promise<string>}
 */
export function textOf(file) {
  return new Promise((onAnswer, onProblem) =>
    post(`text/${encodeURIComponent(file.name)}`, file, { onAnswer, onProblem }),
  );
}

/** One job at a time: a new question cancels the last, and at most one waits. One that finds the server busy is asked again. */
export class Latest {
  #running = new AbortController();
  /** @type {(() => void) | null} */
  #waiting = null;
  /** @type {number | undefined} */
  #grace;

  /**
   * @template Answer
   * @param {Question<Answer>} question
   */
  ask(question) {
    this.#waiting = () => this.#start(question);
    if (this.#grace === undefined) this.#makeWay();
  }

  cancel() {
    this.#waiting = null;
    this.#running.abort();
    this.#makeWay();
  }

  #makeWay() {
    clearTimeout(this.#grace);
    const waiting = this.#waiting;
    [this.#grace, this.#waiting] = [undefined, null];
    waiting?.();
  }

  /**
   * @template Answer
   * @param {Question<Answer>} question
   */
  #start(question) {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    this.#grace = setTimeout(() => this.#makeWay(), GRACE_MS);
    const listener = {
      ...question,
      onAnswer: (/** @type {Answer} */ answer) => {
        question.onAnswer(answer);
        this.#makeWay();
      },
      onProblem: (/** @type {Problem} */ problem) => {
        if (!this.#waiting) question.onProblem(problem);
        if (problem.isBusy) setTimeout(() => signal.aborted || this.ask(question), RETRY_MS);
        this.#makeWay();
      },
    };
    post("ask", JSON.stringify({ settings: question.settings, ask: question.ask }), listener, signal);
  }
}
