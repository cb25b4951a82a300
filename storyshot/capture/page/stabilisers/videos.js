// Shows each video's first frame.
import { findAll, label, withoutQuery } from "../dom.js";
import { needFrame } from "../progress.js";

/** @type {WeakMap<HTMLMediaElement, string>} */
const rewound = new WeakMap();

/** @param {HTMLMediaElement} media */
function isLoading(media) {
  if (media.error || media.networkState === media.NETWORK_NO_SOURCE || media.srcObject) return false;
  if (media.readyState === media.HAVE_NOTHING) return media.networkState === media.NETWORK_LOADING;
  return media.seeking || media.readyState < media.HAVE_CURRENT_DATA;
}

/** @type {Stabiliser} */
export const videos = {
  name: "videos",

  settle(roots) {
    const all = findAll("video, audio", roots);
    for (const media of all) {
      const hasMoved = !media.paused || media.played.length > 0;
      media.autoplay &&= false;
      if (!hasMoved || (media.paused && rewound.get(media) === media.currentSrc)) continue;
      media.pause();
      media.currentTime = 0;
      rewound.set(media, media.currentSrc);
      needFrame();
    }
    return all.filter(isLoading).map((media) => `${label(media)} ${withoutQuery(media.currentSrc)}`);
  },
};
