import { animations } from "./animations.js";
import { backgroundWork } from "./background-work.js";
import { caret } from "./caret.js";
import { fonts } from "./fonts.js";
import { images } from "./images.js";
import { lottie } from "./lottie.js";
import { markers } from "./markers.js";
import { requests } from "./requests.js";
import { smil } from "./smil.js";
import { videos } from "./videos.js";

export const stabilisers = [
  requests,
  backgroundWork,
  markers,
  caret,
  images,
  videos,
  smil,
  lottie,
  animations,
  fonts,
];
