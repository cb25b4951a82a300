// Page time. It moves only when a timer fires, so what a story sees does not depend on the machine's speed.
// While the clock is paced, a timer also waits its real delay; otherwise it waits for `fireNext`.
import { clearRealTimeout, realNow, realTimeout } from "./native.js";
import { tasksDone } from "./tasks.js";

export const FRAME = 16;
const MAX_DELAY = 2 ** 31 - 1;
const NESTED_DELAY = 4; // What browsers give a chain of more than five timers.
const MAX_NESTING = 5;
const RENDER_SPACING = 32_000;

/**
 * @typedef {object} Timer
 * @property {number} id
 * @property {() => void} run
 * @property {number} delay
 * @property {number} due
 * @property {number} realDue
 * @property {number} nesting
 * @property {boolean} isFrame
 * @property {boolean} repeats
 * @property {boolean} background Left over from the catalog's start-up, or set by such a timer.
 */

/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Timer | undefined} */
let running;
let now = 0;
let lastId = 0;
let paced = true;
let skipping = false;
/** @type {() => unknown} */
let hasArrived = () => false;
let alarm = 0;
/** @type {Promise<void> | undefined} */
let firing;

export const pageTime = () => now;

/** @param {number} milliseconds */
export function tick(milliseconds) {
  now += milliseconds;
}

/** @param {(timer: Timer) => boolean} test */
export const someTimer = (test) => [...timers.values()].some(test);

/** msw's `delay("infinite")` is a timer of the greatest delay. */
export const endlessSleeps = () => [...timers.values()].filter((timer) => timer.delay === MAX_DELAY).length;

export function nextTimer() {
  /** @type {Timer | undefined} */ let first;
  for (const timer of timers.values()) if (!first || timer.due < first.due) first = timer;
  return first;
}

/** @param {() => void} run @param {number} wanted @param {{id?: number, isFrame?: boolean, repeats?: boolean}} how */
function schedule(run, wanted, { id = ++lastId, isFrame = false, repeats = false }) {
  const nesting = (running?.nesting ?? 0) + 1;
  const delay = skipping ? 0 : Math.max(wanted, nesting > MAX_NESTING ? NESTED_DELAY : 0);
  const due = now + (isFrame ? FRAME - (now % FRAME) : delay);
  const realDue = realNow() + (delay > NESTED_DELAY ? delay : 0);
  const background = running?.background ?? false;
  timers.set(id, { id, run, delay, due, realDue, nesting, isFrame, repeats, background });
  setAlarm();
  return id;
}

/** @param {Timer} timer */
function run(timer) {
  if (!timers.delete(timer.id)) return;
  running = timer;
  if (timer.repeats) schedule(timer.run, timer.delay, timer);
  try {
    timer.run();
  } catch (error) {
    reportError(error);
  }
}

/** @param {Timer} first */
async function fire(first) {
  if (!(paced && first.background)) now = Math.max(now, first.due);
  const batch = first.isFrame ? [...timers.values()].filter((t) => t.isFrame && t.due <= first.due) : [first];
  for (const timer of batch) {
    run(timer);
    await undefined;
  }
  await tasksDone();
  running = undefined;
}

/** Fires the earliest timer if it is due by `limit`, with all the work that follows from it. @param {number} limit */
export async function fireNext(limit) {
  while (firing) await firing;
  const timer = nextTimer();
  if (!timer || timer.due > limit) return false;
  firing = fire(timer);
  await firing;
  firing = undefined;
  setAlarm();
  return true;
}

function setAlarm() {
  if (firing || running) return;
  clearRealTimeout(alarm);
  const timer = nextTimer();
  if (!timer || !(paced || timer.due <= now)) return;
  const wait = Math.min(MAX_DELAY, timer.realDue - realNow());
  alarm = realTimeout(async () => {
    // Work that is already queued comes first, however long it takes on this machine.
    if (timer.due > now) await tasksDone();
    if (nextTimer() !== timer) setAlarm();
    else if (timer.due <= now || (paced && !hasArrived())) await fireNext(timer.due);
  }, wait);
}

/** Time stops as soon as `test` holds, and not only when someone notices. @param {() => unknown} test */
export function paceUntil(test) {
  hasArrived = test;
  setAlarm();
}

/** @param {boolean} on */
export function pace(on) {
  if (paced === on) return;
  paced = on;
  setAlarm();
}

/** Runs the timers of the next `span` milliseconds without waiting for them. @param {number} span */
export async function fastForward(span) {
  const limit = now + span;
  while (await fireNext(limit));
}

export function markBackground() {
  for (const timer of timers.values()) timer.background = true;
}

/** Moves to a round time, so that every render meets the same frames. */
export function alignClock() {
  const gap = RENDER_SPACING - (now % RENDER_SPACING);
  now += gap;
  for (const timer of timers.values()) timer.due += gap;
}

export function skipSleep() {
  skipping = true;
  queueMicrotask(() => {
    skipping = false;
  });
}

export function installTimers() {
  /** @param {boolean} repeats */
  const setter =
    (repeats) =>
    (/** @type {Loose} */ handler, /** @type {Loose} */ delay, /** @type {unknown[]} */ ...args) => {
      const call = () => (typeof handler === "function" ? handler : Function(handler)).apply(window, args);
      return schedule(call, Math.max(0, delay | 0), { repeats });
    };
  const clear = (/** @type {Loose} */ id) => {
    if (timers.delete(Number(id))) setAlarm();
  };
  const idleDeadline = { didTimeout: false, timeRemaining: () => 50 };
  Object.assign(window, {
    setTimeout: setter(false),
    setInterval: setter(true),
    requestAnimationFrame: (/** @type {FrameRequestCallback} */ callback) =>
      schedule(() => callback(now), FRAME, { isFrame: true }),
    requestIdleCallback: (/** @type {IdleRequestCallback} */ callback) =>
      schedule(() => callback(idleDeadline), FRAME, {}),
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
    cancelIdleCallback: clear,
  });
}
