/** The browser's storage, which a sandboxed frame, a private window or a full disk may deny. */

/** @param {string} name */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`storyshot:${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value @returns {boolean} Whether it will survive a reload. */
export function remember(name, value) {
  try {
    localStorage.setItem(`storyshot:${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const KEPT_RUNS = 10;

/** Forgets all but the latest runs, since every report on a disk or a host shares one small store.
 * @param {string} run */
export function makeRoomFor(run) {
  const runs = [...new Set([run, ...(recall("runs") ?? [])])];
  if (!remember("runs", runs.slice(0, KEPT_RUNS))) return;
  for (const old of runs.slice(KEPT_RUNS)) localStorage.removeItem(`storyshot:${old}`);
}
