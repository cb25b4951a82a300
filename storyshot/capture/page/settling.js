// Brings the page to the state that it reaches one second after the story's end, without waiting for it.
import { FRAME, fastForward, fireNext, nextTimer, pace, pageTime, someTimer } from "./clock.js";
import { allRoots, findAll, findDeclaredRoots, isVisible } from "./dom.js";
import { realFrame } from "./native.js";
import { needFrame, pause, progress, SETTLING_SPAN } from "./progress.js";
import { stabilisers } from "./stabilisers/index.js";
import { hasOpenRequests } from "./stabilisers/requests.js";
import { tasksDone } from "./tasks.js";

// A timer may start a request that only Python can see, such as an import(). So time moves in slices,
// and Python lets the network go quiet between them.
const SLICE = 4 * FRAME;
// Observers that keep changing the page never come to rest; the takes then show whether it matters.
const MAX_FRAMES = 30;
const FASTEST_REST = 100;
const LONGEST_ANIMATION = 10_000;

const observer = new MutationObserver(needFrame);
let end = 0;
let firstSlice = true;

/** Waits until nothing is left to do at the present page time. @param {TakeSettings} take */
async function rest(take) {
  for (let frames = 0; frames < MAX_FRAMES; ) {
    await tasksDone();
    await fastForward(0);
    const roots = allRoots();
    for (const root of roots) {
      observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    }
    progress.waitingFor = stabilisers.flatMap((one) =>
      one.settle(roots, take).map((what) => `${what} (${one.name})`),
    );
    if (observer.takeRecords().length) needFrame();
    if (progress.waitingFor.length) {
      // msw answers through the page's own timers, so those must run for its requests to end.
      const before = pageTime();
      pace(hasOpenRequests() && Boolean(navigator.serviceWorker?.controller));
      await pause();
      pace(false);
      end += pageTime() - before;
      needFrame();
    } else if (progress.needsFrame) {
      progress.needsFrame = false;
      frames++;
      await realFrame();
    } else {
      break;
    }
  }
}

/** @param {TakeSettings} take */
export function startSettling(take) {
  pace(false);
  findDeclaredRoots();
  needFrame();
  end = pageTime() + SETTLING_SPAN + take.delay;
  firstSlice = true;
}

/**
 * Moves on by one slice of page time.
 * @param {TakeSettings} take
 * @param {() => string | undefined} busy what the catalog still shows in the story's place
 * @returns {Promise<boolean>} whether the page is ready for its shot
 */
export async function settleSlice(take, busy) {
  const unmet = () => {
    const missing = take.waitFor && !findAll(take.waitFor).some(isVisible);
    return busy() ?? (missing ? `${take.waitFor} (wait_for) to be visible` : undefined);
  };
  await rest(take);
  const heldUp = unmet();
  const from = firstSlice ? pageTime() : (nextTimer()?.due ?? 0);
  const limit = heldUp ? from + SLICE : Math.min(end, from + SLICE);
  firstSlice = false;
  let fired = false;
  while (await fireNext(limit)) {
    fired = true;
    if (hasOpenRequests()) break;
  }
  if (fired) await rest(take);
  const stillHeldUp = unmet();
  if (heldUp || stillHeldUp) end = pageTime() + SETTLING_SPAN + take.delay;
  if (stillHeldUp) {
    progress.waitingFor = [stillHeldUp];
    if (!fired) await pause();
    return false;
  }
  const ready = (nextTimer()?.due ?? Number.POSITIVE_INFINITY) > end;
  if (ready) observer.disconnect();
  return ready;
}

/** Whether a script is still running frame after frame. */
export const isAnimating = () =>
  someTimer(
    (timer) => !timer.background && timer.delay <= FASTEST_REST && (timer.nesting > 5 || timer.repeats),
  );

/** Runs on past the shot's moment. @returns {Promise<boolean>} whether the animation is endless */
export async function outlastAnimation() {
  for (let span = 0; span < LONGEST_ANIMATION && isAnimating(); span += SLICE * 4) {
    await fastForward(SLICE * 4);
  }
  return isAnimating();
}

/** Moves an endless animation on by a few frames. @param {TakeSettings} take */
export async function nudge(take) {
  await fastForward(FASTEST_REST + FRAME);
  needFrame();
  await rest(take);
}
