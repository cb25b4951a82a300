// Loads lazy images and frames where they are, since scrolling to them would move the page.
import { findAll, withoutQuery } from "../dom.js";

/** @type {Stabiliser} */
export const images = {
  name: "images",

  settle(roots) {
    for (const element of findAll('img[loading="lazy" i], iframe[loading="lazy" i]', roots))
      element.loading = "eager";
    for (const image of findAll('img[decoding="async" i]', roots)) image.decoding = "sync";
    return findAll("img", roots)
      .filter((image) => !image.complete)
      .map((image) => withoutQuery(image.currentSrc || image.src));
  },
};
