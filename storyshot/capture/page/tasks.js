// Frameworks spread their work over tasks by posting messages. Counting those tells when they are done.
import { intercept, turn } from "./native.js";

const QUIET_TURNS = 2;
const MAX_TURNS = 200;
let posted = 0;

export function installTaskCounter() {
  /** @type {Parameters<typeof intercept>[2]} */
  const count = (original, self, args) => {
    posted++;
    return Reflect.apply(original, self, args);
  };
  intercept(MessagePort.prototype, "postMessage", count);
  intercept(/** @type {Loose} */ (window).scheduler, "postTask", count);
  intercept(/** @type {Loose} */ (window).scheduler, "yield", count);
  window.addEventListener("message", () => posted++);
}

export async function tasksDone() {
  for (let quiet = 0, turns = 0; quiet < QUIET_TURNS && turns < MAX_TURNS; turns++) {
    const before = posted;
    await turn();
    quiet = posted === before ? quiet + 1 : 0;
  }
}
