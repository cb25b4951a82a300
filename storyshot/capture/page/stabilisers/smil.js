import { findAll } from "../dom.js";

/** @type {Stabiliser} */
export const smil = {
  name: "SVG animations",

  settle(roots) {
    for (const { ownerSVGElement } of findAll("animate, animateTransform, animateMotion, set", roots)) {
      for (let svg = ownerSVGElement; svg; svg = svg.ownerSVGElement) {
        svg.pauseAnimations();
        svg.setCurrentTime(0);
      }
    }
    return [];
  },
};
