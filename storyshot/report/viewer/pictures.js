/** A shot's images, and the part of them that is worth showing. */
/** @import { Box, Item, Size } from "./types.js" */
import { clamp, h, svg } from "./dom.js";

/** @typedef {{ label: string, url: string, size: Size }} Side */

/** Results may come from anywhere, so a path never names a host or a parent folder. @param {string} path */
export function imageUrl(path) {
  const parts = path.toWellFormed().split("/");
  return parts.includes("..") ? "data:," : `./${parts.map(encodeURIComponent).join("/")}`;
}

/** Before and after, two takes, one image, or none. @param {Item} item @returns {Side[]} */
export function sidesOf(item) {
  const { origin, status } = item;
  if (status === "flaky" || status === "error") {
    return (item.evidence ?? []).map(({ path, size }, index) => {
      return { label: status === "flaky" ? `Take ${index + 1}` : "On screen", url: imageUrl(path), size };
    });
  }
  const size = item.size ?? item.baseline_size ?? [1280, 720];
  const sizeBefore = item.baseline_size ?? origin?.baseline_size ?? size;
  /** @type {[string, string | undefined, Size][]} */
  const sides = [
    [status === "removed" ? "Removed" : "Before", item.baseline ?? origin?.baseline, sizeBefore],
    [status === "new" && !origin ? "New" : "After", item.candidate, size],
  ];
  return sides.flatMap(([label, path, size]) => (path ? { label, url: imageUrl(path), size } : []));
}

/** @param {Box[]} boxes @returns {Box} */
function union(boxes) {
  const left = Math.min(...boxes.map(([x]) => x));
  const top = Math.min(...boxes.map(([, y]) => y));
  const right = Math.max(...boxes.map(([x, , width]) => x + width));
  const bottom = Math.max(...boxes.map(([, y, , height]) => y + height));
  return [left, top, right - left, bottom - top];
}

/** @param {Item} item @returns {Box} */
export const pageBox = (item) => union([[0, 0, 1, 1], ...sidesOf(item).map(({ size }) => boxOf(size))]);

/** @param {Size} size @returns {Box} */
const boxOf = ([width, height]) => [0, 0, width, height];

/** @param {Box} box @param {Size} frame @param {number} margin */
export const scaleToFit = ([, , width, height], frame, margin) =>
  Math.max(0.005, Math.min((frame[0] - 2 * margin) / (width || 1), (frame[1] - 2 * margin) / (height || 1)));

/**
 * The content; or, where that would be too small to read in the frame, all that changed in it.
 * @param {Item} item @param {Size} frame @returns {Box}
 */
export function subjectBox(item, frame) {
  const changes = (item.regions ?? []).map(({ box }) => box);
  const content = union([item.content ?? pageBox(item), ...changes]);
  return changes.length && scaleToFit(content, frame, 0) < 0.6 ? union(changes) : content;
}

/** @param {Side} side */
export const image = ({ url, size }) => svg("image", { href: url, width: size[0], height: size[1] });

/** @param {Item} item @param {number} gap Between a region and its box, in pixels of the image. */
export const regionBoxes = (item, gap) =>
  (item.regions ?? []).map(({ box: [x, y, width, height] }, index) => {
    const place = { x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap };
    return svg("rect", { ...place, rx: 2, "data-region": index });
  });

/** @param {Item} item @param {Side | undefined} side @param {Size} frame */
export function thumbnail(item, side, frame) {
  if (!side)
    return h("span", { class: "thumbnail blank" }, item.status === "passed" ? "Unchanged" : "No image");
  const subject = subjectBox(item, frame);
  const scale = Math.min(1, scaleToFit(subject, frame, 8));
  const page = pageBox(item);
  const [x, y] = [0, 1].map((axis) => {
    const extent = frame[axis] / scale;
    const centred = subject[axis] + (subject[axis + 2] - extent) / 2;
    const spare = page[axis + 2] - extent;
    return Math.round(spare > 0 ? clamp(centred, 0, spare) : spare / 2);
  });
  const viewBox = `${x} ${y} ${frame[0] / scale} ${frame[1] / scale}`;
  const [width, height] = frame;
  // At a small scale the eye needs help to find the change.
  const boxes = svg("g", { class: "boxes" }, ...(scale < 0.25 ? regionBoxes(item, 2 / scale) : []));
  return svg(
    "svg",
    { class: "thumbnail", viewBox, width, height, "aria-hidden": "true" },
    image(side),
    boxes,
  );
}
