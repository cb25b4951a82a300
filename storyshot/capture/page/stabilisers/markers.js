// Honours the attributes with which stories hide an element from Argos and Happo.
import { findAll } from "../dom.js";

const STYLES = [
  ['[data-visual-test="transparent"], [data-happo-hide]', "visibility", "hidden"],
  ['[data-visual-test="removed"]', "display", "none"],
];

/** @type {Stabiliser} */
export const markers = {
  name: "markers",

  settle(roots) {
    for (const [selector, property, value] of STYLES) {
      for (const { style } of findAll(selector, roots)) {
        if (style.getPropertyValue(property) !== value) style.setProperty(property, value, "important");
      }
    }
    return [];
  },
};
