// Decides when the page is drawn again. Whatever changes any state calls `redraw`; listeners need not.

let draw = () => {};
let isDue = false;
let isFrozen = false;

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
  redraw();
}

/** Draws once, as soon as the running code has finished. */
export function redraw() {
  isDue = true;
  queueMicrotask(drawIfDue);
}

/** Nothing is drawn until `thaw`, so a button that is being pressed stays under the pointer. */
export function freeze() {
  isFrozen = true;
}

export function thaw() {
  isFrozen = false;
  drawIfDue();
}

function drawIfDue() {
  if (isFrozen || !isDue) return;
  isDue = false;
  draw();
}
