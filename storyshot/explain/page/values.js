import { hash, hashUrl } from "./hash.js";

const LONGEST_VALUE = 300;
const URL_VALUE = /url\("((?:[^"\\]|\\.)*)"\)/g;
const COLOUR = /\b(rgba?|oklch|oklab|lab|lch|color)\(([^()]*)\)/g;

/** @type {OffscreenCanvasRenderingContext2D | null} */
let palette = null;

/**
 * Only the browser knows what a colour from a wider space becomes on screen.
 * @param {string} colour
 */
function paint(colour) {
  palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!palette) return [];
  palette.fillStyle = colour;
  palette.fillRect(0, 0, 1, 1);
  return [...palette.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

/**
 * @param {string} space
 * @param {string} body
 */
function hex(space, body) {
  const [opaque, alpha = "1"] = body.split("/");
  const [red, green, blue, opacity = Number(alpha)] = space.startsWith("rgb")
    ? body.split(",").map(Number)
    : paint(`${space}(${opaque})`);
  const bytes = opacity < 1 ? [red, green, blue, opacity * 255] : [red, green, blue];
  return `#${bytes.map((byte) => Math.round(byte).toString(16).padStart(2, "0")).join("")}`;
}

/** @type {Map<string, string>} */
const known = new Map();

/**
 * A computed value with its colours in hex and its URLs hashed.
 * @param {string} value
 */
export function plainValue(value) {
  if (value.length <= LONGEST_VALUE && !value.includes("(")) return value;
  let plain = known.get(value);
  if (plain === undefined) {
    plain = value
      .replace(URL_VALUE, (_, url) => `url(${hashUrl(url)})`)
      .replace(COLOUR, (_, space, body) => hex(space, body));
    if (plain.length > LONGEST_VALUE) plain = `${plain.slice(0, LONGEST_VALUE - 10)}…${hash(plain)}`;
    known.set(value, plain);
  }
  return plain;
}

/**
 * Top, right, bottom and left, as short as CSS writes them.
 * @param {string[]} sides
 */
export function shorthand([top, right, bottom, left]) {
  if (right !== left) return `${top} ${right} ${bottom} ${left}`;
  if (top !== bottom) return `${top} ${right} ${bottom}`;
  return top === right ? top : `${top} ${right}`;
}
