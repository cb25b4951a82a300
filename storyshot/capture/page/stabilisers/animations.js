// Finite animations go to their end, endless ones to their start. This covers CSS and the Web Animations API.
import { intercept } from "../native.js";
import { needFrame, SETTLING_SPAN } from "../progress.js";

// An animation that restarts itself from its end event is endless too.
const MAX_FINISHES = 10;
/** @type {WeakMap<object, number>} */
const finishes = new WeakMap();
/** @type {WeakSet<EventTarget>} */
const outlasting = new WeakSet();

/** @param {Event} event */
function holdBack(event) {
  if (outlasting.delete(event.composedPath()[0])) event.stopImmediatePropagation();
}

/** @param {EventTarget} root */
function holdBackEndEvents(root) {
  for (const type of ["animationend", "transitionend"]) root.addEventListener(type, holdBack, true);
}

/** @param {Animation} animation @param {number} span */
function stop(animation, span) {
  const target = /** @type {KeyframeEffect} */ (animation.effect).target ?? animation;
  const end = Number(animation.effect?.getComputedTiming().endTime);
  const count = (finishes.get(target) ?? 0) + 1;
  if (Number.isFinite(end) && animation.playbackRate !== 0 && count <= MAX_FINISHES) {
    // A toast's five-second bar shows its end, but must not close the toast.
    if (end > span) outlasting.add(target);
    animation.finish();
    return target;
  }
  animation.pause();
  animation.currentTime = 0;
  return undefined;
}

/** @type {Stabiliser} */
export const animations = {
  name: "animations",

  install() {
    holdBackEndEvents(window);
    intercept(Element.prototype, "attachShadow", (original, host, args) => {
      const root = Reflect.apply(original, host, args);
      holdBackEndEvents(root);
      return root;
    });
  },

  settle(roots, { delay }) {
    const running = roots
      .flatMap((root) => root.getAnimations())
      .filter(({ playState, timeline }) => playState === "running" && timeline instanceof DocumentTimeline);
    const finished = new Set(running.map((animation) => stop(animation, SETTLING_SPAN + delay)));
    for (const target of finished) if (target) finishes.set(target, (finishes.get(target) ?? 0) + 1);
    // End events are sent with the next frame.
    if (running.length) needFrame();
    return [];
  },
};
