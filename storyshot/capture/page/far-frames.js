// The page's side of far_frames.py.
import { findAll, isVisible } from "./dom.js";
import { realFrame } from "./native.js";

// One frame tells the embed that it is in view, one lets it paint, and one shows that.
const FRAMES_TO_PAINT = 3;
let home = { left: 0, top: 0 };

/** The frames of other origins that lie wholly outside the viewport. @returns {PageBox[]} */
export function farFrames() {
  home = { left: scrollX, top: scrollY };
  return findAll("iframe")
    .filter((frame) => !frame.contentDocument && isVisible(frame))
    .map((frame) => frame.getBoundingClientRect())
    .filter(({ top, bottom, left }) => top >= innerHeight || bottom <= 0 || left >= innerWidth)
    .map(({ x, y, width, height }) => [
      Math.round(x + scrollX),
      Math.round(y + scrollY),
      Math.round(width),
      Math.round(height),
    ]);
}

/** Scrolls the box clear of any sticky header; without one, scrolls back. @param {PageBox | null} box */
export async function bringIntoView(box) {
  window.scrollTo({ ...(box ? { left: box[0], top: box[1] - innerHeight / 3 } : home), behavior: "instant" });
  for (let frame = 0; frame < FRAMES_TO_PAINT; frame++) await realFrame();
}
