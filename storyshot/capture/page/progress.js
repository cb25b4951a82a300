// How far a take has come: what it waits for, what went wrong, and whether the page must be drawn again.
import { paceUntil } from "./clock.js";
import { realTimeout } from "./native.js";
import { tasksDone } from "./tasks.js";

/** One second, and a margin that keeps the common one-second timer clear of the edge. */
export const SETTLING_SPAN = 1080;
const POLL = 4;

const { promise: failed, reject } = Promise.withResolvers();
failed.catch(() => {});
export const progress = {
  waitingFor: /** @type {string[]} */ ([]),
  /** @type {string | undefined} A document that has failed once is never used again. */
  failure: undefined,
  /** @type {unknown} */
  loggedError: undefined,
  uncaught: /** @type {string[]} */ ([]),
  needsFrame: true,
};

export function needFrame() {
  progress.needsFrame = true;
}

/** @param {Loose} error */
export function messageOf(error) {
  const text = error?.message ?? (error?.title ? `${error.title} ${error.description}` : error);
  return `${typeof text === "string" ? text : (JSON.stringify(text) ?? "no message")}`.slice(0, 2000);
}

/** @param {string} stage @param {unknown} error */
export function fail(stage, error) {
  progress.failure ??= `${stage}: ${messageOf(error)}`;
  reject(new Error(progress.failure));
}

/** @template T @param {Promise<T>} work @returns {Promise<T>} */
export const unlessFailed = (work) => /** @type {Promise<T>} */ (Promise.race([failed, work]));

export const pause = () => unlessFailed(new Promise((resolve) => realTimeout(resolve, POLL)));

/** @param {string} what @param {() => unknown} test */
export async function until(what, test) {
  progress.waitingFor = [what];
  paceUntil(test);
  await tasksDone();
  while (!test()) await pause();
  await tasksDone();
  paceUntil(() => false);
  progress.waitingFor = [];
}

/** @param {boolean} keepConsole */
export function installErrorLog(keepConsole) {
  // Each message would be serialised and sent to the driver process, for nobody to read.
  const levels = [
    "log",
    "info",
    "debug",
    "warn",
    "error",
    "trace",
    "table",
    "dir",
    "group",
    "groupCollapsed",
    "groupEnd",
  ];
  if (!keepConsole) Object.assign(console, Object.fromEntries(levels.map((level) => [level, () => {}])));
  const logError = console.error;
  console.error = (...args) => {
    progress.loggedError = args.find((item) => item instanceof Error) ?? progress.loggedError;
    logError(...args);
  };
  window.addEventListener("error", ({ error }) => {
    if (!error) return;
    progress.loggedError = error;
    progress.uncaught.push(messageOf(error));
  });
  window.addEventListener("unhandledrejection", ({ reason }) => progress.uncaught.push(messageOf(reason)));
}
