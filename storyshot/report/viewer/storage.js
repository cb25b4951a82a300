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
