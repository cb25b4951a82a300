// Loads lazy images and frames where they are, since scrolling to them would move the page.
import { findAll, withoutQuery } from "../dom.js";
import { hangs } from "./requests.js";

/** @type {Stabiliser} */
export const images = {
  name: "images",

  settle(roots, take) {
    for (const element of findAll('img[loading="lazy" i], iframe[loading="lazy" i]', roots))
      element.loading = "eager";
    for (const image of findAll('img[decoding="async" i]', roots)) image.decoding = "sync";
    return findAll("img", roots)
      .filter((image) => !image.complete && !hangs(image.currentSrc || image.src, take))
      .map((image) => withoutQuery(image.currentSrc || image.src));
  },
};
