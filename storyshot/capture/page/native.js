// The browser's own functions, kept before anything replaces them.

export const realTimeout = window.setTimeout.bind(window);
export const clearRealTimeout = window.clearTimeout.bind(window);
export const realNow = performance.now.bind(performance);
const requestRealFrame = window.requestAnimationFrame.bind(window);

const channel = new MessageChannel();
const post = channel.port2.postMessage.bind(channel.port2);
/** @type {(() => void)[]} */
const waitingForTurn = [];
channel.port1.onmessage = () => waitingForTurn.shift()?.();

/** Resolves in a later task. @returns {Promise<void>} */
export function turn() {
  return new Promise((resolve) => {
    waitingForTurn.push(resolve);
    post(null);
  });
}

/** Resolves after the browser has laid out a frame and told its observers. @returns {Promise<void>} */
export async function realFrame() {
  await new Promise((resolve) => {
    requestRealFrame(resolve);
    // The browser gives no frames to a frame that is out of sight.
    if (window !== window.top) realTimeout(resolve, 100);
  });
  await turn();
}

/**
 * Puts `around` in the place of a method, if this browser has it.
 * @param {Loose} owner
 * @param {string} name
 * @param {(original: Loose, self: Loose, args: Loose[]) => unknown} around
 */
export function intercept(owner, name, around) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: around });
}
