// The one way to hold a result: together with the question, and so the settings, that it answers.

import { isSame, toSend } from "../settings/values.js";
import { redraw } from "./redraw.js";
import { UNANSWERED, messagesAbout } from "./server.js";

/** While a hand is on a slider, a job gets this long to show its first figures before the next one replaces it. */
const GRACE_MS = 120;

/** The inquiries that the last drawing followed. @type {Set<Inquiry<unknown>>} */
let followed = new Set();
/** Those that the user has started. @type {Set<Inquiry<unknown>>} */
const started = new Set();

/** Whether a job that the user started is running, or has a result. */
export function hasStartedJobs() {
  return [...started].some(({ held, state }) => held || state === "waiting");
}

/**
 * Draws the page, and then stops each job that the last drawing followed and this one does not.
 * @param {() => void} draw
 */
export function stoppingUnfollowed(draw) {
  const before = followed;
  followed = new Set();
  draw();
  for (const inquiry of before) {
    if (!followed.has(inquiry)) inquiry.stop();
  }
}

/**
 * It runs one job at a time: a new question cancels the last one.
 * @template Answer
 */
export class Inquiry {
  /** The question that is wanted now. @type {Question | null} */
  question = null;
  /**
   * The last answer, which may be to an earlier question. The parts of an answer that comes in several are merged.
   * @type {{question: Question, answer: Answer, isWhole: boolean} | null}
   */
  held = null;
  /** The last problem, unless an answer has come since. @type {{question: Question, problem: Problem} | null} */
  failure = null;
  /** How far the job is. @type {Progress | null} */
  progress = null;
  /** Why the job has not begun, if the server is busy or out of reach. */
  delay = "";

  /** The question of the last job that was started. @type {Question | null} */
  #sent = null;
  #job = new AbortController();
  /** @type {number | undefined} */
  #grace;

  /** The answer to the wanted question, as far as it has come. */
  get answer() {
    return this.held && this.held.question === this.question ? this.held.answer : null;
  }

  /** The problem of the wanted question. */
  get problem() {
    return this.failure && this.failure.question === this.question ? this.failure.problem : null;
  }

  get state() {
    if (!this.question) return "idle";
    if (this.problem) return "stale";
    if (!this.answer) return "waiting";
    return this.held?.isWhole ? "finished" : "playing";
  }

  /**
   * For a view to call each time that it is drawn. It asks only when the question has changed, and the job stops when
   * the view is no longer drawn.
   * @param {Settings} settings
   * @param {Ask} ask
   */
  follow(settings, ask) {
    followed.add(this);
    const question = { settings: toSend(settings), ask };
    if (isSame(question, this.question)) return;
    const { held } = this;
    if (!held || !isSame(question, held.question)) return this.#want(question);
    this.failure = null;
    if (!held.isWhole) return this.#want(held.question);
    this.stop();
    this.question = held.question;
  }

  /**
   * Starts a job that goes on until it ends or is stopped, whatever is drawn.
   * @param {Settings} settings
   * @param {Ask} ask
   */
  start(settings, ask) {
    started.add(this);
    this.stop();
    this.#want({ settings: toSend(settings), ask });
  }

  /** The last answer stays. */
  stop() {
    this.#job.abort();
    this.question = null;
    this.#sent = null;
    this.delay = "";
    this.#endGrace();
  }

  /** @param {Question} question */
  #want(question) {
    this.question = question;
    if (this.#grace === undefined) this.#endGrace();
  }

  /** Starts the job of the wanted question, if it has been waiting. */
  #endGrace() {
    clearTimeout(this.#grace);
    this.#grace = undefined;
    if (!this.question || this.question === this.#sent) return;
    this.#job.abort();
    this.#job = new AbortController();
    this.#sent = this.question;
    this.progress = null;
    this.#grace = setTimeout(() => this.#endGrace(), GRACE_MS);
    this.#listen(this.question, this.#job.signal);
  }

  /**
   * @param {Question} question
   * @param {AbortSignal} signal
   */
  async #listen(question, signal) {
    for await (const message of messagesAbout(question, signal)) {
      if (signal.aborted) return;
      this.#take(question, message);
    }
    if (signal.aborted || this.failure?.question === question) return;
    if (this.held?.question === question) this.held.isWhole = true;
    else this.failure = { question, problem: UNANSWERED };
    redraw();
  }

  /**
   * @param {Question} question
   * @param {Message} message
   */
  #take(question, { answer, problem, progress, delay = "" }) {
    this.delay = delay;
    if (progress) this.progress = progress;
    if (problem) this.failure = { question, problem };
    if (answer) {
      const earlierParts = this.held?.question === question ? this.held.answer : {};
      this.held = { question, answer: /** @type {Answer} */ ({ ...earlierParts, ...answer }), isWhole: false };
      this.failure = null;
    }
    if (answer || problem) this.#endGrace();
    redraw();
  }
}
