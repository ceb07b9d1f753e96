// The ranges that sliders and sweeps offer for a key.

/** About this many values of a key are suggested for a sweep, at each side of the present one. */
const VALUES_EACH_WAY = 4;

/**
 * Where a slider starts and ends. A rule's own limits are far beyond any playable value, and can still be typed.
 * @param {Key} key
 * @param {number} usual
 */
function usefulEnds({ range, origin }, usual) {
  const [low, high] = range ?? [usual, usual];
  if (!origin) return [low, high];
  const top = Math.min(high, Math.max(Math.ceil(2.5 * usual), usual + 10));
  // It starts at 0, unless that would leave the usual value squeezed against the top.
  const roomBelow = 2 * Math.max(top - usual, 10);
  const bottom = Math.max(Math.min(0, usual), usual - roomBelow);
  return [Math.max(low, bottom), top];
}

/**
 * A slider's ends and place. The ends widen for a value beyond them, but not for one that the key does not take.
 * @param {Key} key
 * @param {number | null} value `null` if what was typed is no number.
 */
export function sliderFor(key, value) {
  const [low, high] = key.range ?? [0, 0];
  const isAllowed = value !== null && low <= value && value <= high;
  const usual = Number.isFinite(Number(key.usual)) ? Number(key.usual) : isAllowed ? value : low;
  const [bottom, top] = usefulEnds(key, usual);
  if (isAllowed) return { ends: [Math.min(bottom, value), Math.max(top, value)], place: value };
  return { ends: [bottom, top], place: Math.max(bottom, Math.min(value ?? usual, top)) };
}

/**
 * Values around the present one, as they would be typed for a sweep.
 * @param {Key} key
 * @param {number} now
 */
export function suggestedValues(key, now) {
  if (!key.range) return key.control === "switch" ? "false,true" : key.words.join(",");
  const unit = key.range[2];
  const [bottom, top] = usefulEnds(key, now);
  const step = unit * Math.max(1, Math.round((top - bottom) / unit / 40));
  const reach = (/** @type {number} */ room) => {
    const steps = Math.floor(room / step + 1e-9);
    return step * Math.max(0, Math.min(VALUES_EACH_WAY, steps));
  };
  const [from, to, by] = [now - reach(now - bottom), now + reach(top - now), step].map(rounded);
  return by === 1 ? `${from}..${to}` : `${from}..${to}:${by}`;
}

/**
 * A strategy's parameter, described as a rule's key is.
 * @param {Param} param
 * @returns {Key}
 */
export function keyOfParam({ key, usual, range }) {
  const unlisted = { words: [], seat_entry: null, takes_list: false };
  const common = { ...unlisted, name: key, usual: String(usual), origin: "", meaning: "", sentence: "" };
  if (typeof usual === "boolean") return { ...common, values: "true or false", control: "switch", range: null };
  const reach = 2 * Math.abs(usual) || 1;
  const [low, high] = range ?? [usual < 0 ? -reach : 0, reach];
  const step = Number.isInteger(usual) && high - low >= 4 ? 1 : 10 ** Math.floor(Math.log10((high - low) / 20 || 1));
  const min = rounded(step * Math.floor(Math.min(low, usual) / step));
  const max = rounded(step * Math.ceil(Math.max(high, usual) / step));
  return { ...common, values: "a number", control: "slider", range: [min, max, step] };
}

/**
 * Without the error that sums of fractions gather.
 * @param {number} value
 */
function rounded(value) {
  return Number(value.toPrecision(10));
}
