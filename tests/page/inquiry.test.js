import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";

import { Inquiry, stoppingUnfollowed } from "../../src/web/page/core/inquiry.js";
import { seededRandom, settings } from "./samples.js";

/** The requests so far. The test answers each when it likes, even after it has been cancelled. */
let requests;

beforeEach((t) => {
  requests = [];
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.mock.method(globalThis, "fetch", async (_, { body, signal }) => {
    let lines;
    const stream = new ReadableStream({ start: (controller) => (lines = controller) });
    const send = (message) => lines.enqueue(new TextEncoder().encode(`${JSON.stringify(message)}\n`));
    const { seed } = JSON.parse(await body.text()).settings;
    requests.push({ seed, signal, send, end: () => lines.close() });
    return new Response(stream);
  });
});

async function arrived() {
  for (let turn = 0; turn < 5; turn++) await settled();
}

async function follow(inquiry, seed, more = {}) {
  inquiry.follow(settings({ seed, ...more }), "outline");
  await arrived();
}

async function finish(request, message = { answer: { seed: request.seed } }) {
  request.send(message);
  request.end();
  await arrived();
}

test("an answer counts only for the settings that it came from, in whatever order answers arrive", async (t) => {
  for (let trial = 0; trial < 40; trial++) {
    const random = seededRandom(trial);
    const inquiry = new Inquiry();
    let wanted = "";
    for (let step = 0; step < 25; step++) {
      const action = step === 0 ? 0 : random(3);
      if (action === 0) await follow(inquiry, (wanted = String(random(3))));
      if (action === 1) t.mock.timers.tick(random(200));
      if (action === 2 && requests.length > 0) await finish(...requests.splice(random(requests.length), 1));
      await arrived();
      assert.equal(inquiry.answer?.seed ?? wanted, wanted);
      assert.equal(inquiry.held?.answer.seed, inquiry.held?.question.settings.seed);
    }
    t.mock.timers.tick(200);
    await arrived();
    for (const request of requests.splice(0).reverse()) await finish(request);
    assert.deepEqual([inquiry.state, inquiry.answer], ["finished", { seed: wanted }], `trial ${trial}`);
  }
});

test("during a drag one job runs, and only the last move waits", async (t) => {
  const inquiry = new Inquiry();
  for (const seed of ["1", "2", "3"]) await follow(inquiry, seed);
  t.mock.timers.tick(200);
  await arrived();
  const jobs = requests.map(({ seed, signal }) => [seed, signal.aborted]);
  assert.deepEqual(jobs, [
    ["1", true],
    ["3", false],
  ]);
});

test("the parts of an answer are merged, and another question starts afresh", async () => {
  const inquiry = new Inquiry();
  await follow(inquiry, "1");
  requests[0].send({ answer: { steps: 1 } });
  await arrived();
  assert.equal(inquiry.state, "playing");
  await finish(requests[0], { answer: { odds: 2 } });
  assert.deepEqual(inquiry.answer, { steps: 1, odds: 2 });
  await follow(inquiry, "2");
  await finish(requests[1], { answer: { steps: 3 } });
  assert.deepEqual(inquiry.answer, { steps: 3 });
});

test("a problem keeps the last answer, which serves again when its settings are back", async () => {
  const inquiry = new Inquiry();
  await follow(inquiry, "1");
  await finish(requests[0]);
  await follow(inquiry, "x");
  await finish(requests[1], { problem: { message: "no" } });
  assert.deepEqual([inquiry.state, inquiry.answer, inquiry.held.answer], ["stale", null, { seed: "1" }]);
  await follow(inquiry, "1", { files: { "unused.toml": "" }, aside: { board: "" } });
  assert.deepEqual([inquiry.state, inquiry.failure, requests.length], ["finished", null, 2]);
});

test("a job that ends without an answer is a problem", async () => {
  const inquiry = new Inquiry();
  await follow(inquiry, "1");
  await finish(requests[0], { progress: { played: 1 } });
  assert.match(inquiry.problem.message, /without an answer/);
});

test("a job stops when its view goes, unless the user started it", async () => {
  const [followed, started] = [new Inquiry(), new Inquiry()];
  stoppingUnfollowed(() => followed.follow(settings({ seed: "1" }), "outline"));
  started.start(settings({ seed: "2" }), "report");
  await arrived();
  stoppingUnfollowed(() => {});
  assert.deepEqual(
    requests.map(({ signal }) => signal.aborted),
    [true, false],
  );
});

test("a server that is busy or out of reach is asked again", async (t) => {
  const inquiry = new Inquiry();
  for (const call of [0, 1, 2, 3, 4]) {
    fetch.mock.mockImplementationOnce(async () => new Response("busy", { status: 429 }), call);
  }
  fetch.mock.mockImplementationOnce(() => Promise.reject(new TypeError("offline")), 5);
  await follow(inquiry, "1");
  // The first refusals may be due to the job that this one replaces.
  for (const reason of [/^$/, /^$/, /^$/, /^$/, /busy/, /does not answer/]) {
    assert.match(inquiry.delay, reason);
    t.mock.timers.tick(1000);
    await arrived();
  }
  await finish(requests[0]);
  assert.deepEqual([inquiry.state, inquiry.delay], ["finished", ""]);
});
