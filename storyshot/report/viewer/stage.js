/** One shot under the reviewer's lens: its panes share a camera that zooms and pans. */
/** @import { Box, Comparison, Item, Size } from "./types.js" */
/** @import { Side } from "./pictures.js" */
import { clamp, h, set, svg } from "./dom.js";
import { image, imageUrl, pageBox, regionBoxes, scaleToFit, sidesOf, subjectBox } from "./pictures.js";

const MARGIN = 28;
const ZOOMS = [0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];

export class Stage {
  /** The point of the image in the middle of each pane, and screen pixels per image pixel. */
  camera = { x: 0, y: 0, scale: 1 };
  /** @type {SVGElement[]} */
  #worlds = [];
  /** @type {Size} */
  #frame = [1, 1];
  #item;
  #onMove;

  /**
   * @param {Item} item @param {Comparison} comparison
   * @param {{ onMove: () => void, onSwipe: (share: number) => void }} listeners
   */
  constructor(item, comparison, { onMove, onSwipe }) {
    this.#item = item;
    this.#onMove = onMove;
    const sides = sidesOf(item);
    const shown = sides.length < 2 || (comparison === "diff" && !item.diff) ? "side" : comparison;
    const panes =
      shown === "side" ? sides.map((side) => this.#pane([side], [image(side)])) : [this.#stack(sides, shown)];
    if (shown === "swipe") panes[0].append(swipeHandle(panes[0], onSwipe));
    const empty = item.status === "passed" ? "It matches its baseline." : "There is no image of this shot.";
    this.element = h("div", { class: `stage ${shown}` }, ...panes, !sides.length && h("p", {}, empty));
  }

  /** @param {Side[]} sides @param {Comparison} comparison */
  #stack([before, after], comparison) {
    if (comparison !== "diff") return this.#pane([before, after], [image(before), image(after)]);
    const [, , ...size] = pageBox(this.#item);
    const mask = { label: "Changed pixels", url: imageUrl(this.#item.diff ?? ""), size };
    return this.#pane([after, mask], [image(after), image(mask)]);
  }

  /** @param {Side[]} sides @param {SVGElement[]} images */
  #pane(sides, images) {
    const boxes = regionBoxes(this.#item, 3);
    const layers = [...images.map((picture) => [picture]), boxes].map((content, index) => {
      const world = svg("g", {}, ...content);
      this.#worlds.push(world);
      const kind = content === boxes ? "boxes" : ["under", "over"][index];
      return svg("svg", { class: `layer ${kind}`, "aria-hidden": "true" }, world);
    });
    const labels = sides.map(({ label, size }) => h("span", {}, label, h("small", {}, size.join("×"))));
    const pane = h("div", { class: "pane" }, ...layers, h("div", { class: "labels" }, ...labels));
    for (const picture of images) picture.addEventListener("error", () => pane.classList.add("broken"));
    pane.addEventListener("wheel", (event) => this.#wheel(event, pane), { passive: false });
    onDrag(pane, (event) => this.pan(-event.movementX, -event.movementY));
    return set(pane, { dblclick: () => this.fit() });
  }

  /** Call once the element is in the page. Two panes lie beside or above each other, whichever shows more. */
  measure() {
    const { clientWidth: width, clientHeight: height, children, classList } = this.element;
    const subject = subjectBox(this.#item, [width, height]);
    const [beside, above] = [
      Math.min(1, scaleToFit(subject, [width / 2, height], MARGIN)),
      Math.min(1, scaleToFit(subject, [width, height / 2], MARGIN)),
    ];
    classList.toggle("stacked", above > beside || (above === beside && width < height * 0.7));
    this.#frame = [children[0].clientWidth, children[0].clientHeight];
  }

  /** Whole-number zooms keep every pixel square. @param {Box} box @param {number} limit */
  #frameBox(box, limit) {
    const scale = Math.min(limit, scaleToFit(box, this.#frame, MARGIN));
    const [x, y, width, height] = box;
    this.moveTo({ x: x + width / 2, y: y + height / 2, scale: scale > 1 ? Math.floor(scale) : scale });
  }

  fit() {
    this.#frameBox(subjectBox(this.#item, this.#frame), 3);
    // Where the page can fill the pane, it does: a corner of it adrift in the middle is harder to read.
    const [, , ...page] = pageBox(this.#item);
    const { x, y, scale } = this.camera;
    const [midX, midY] = [x, y].map((middle, axis) => {
      const half = (this.#frame[axis] / 2 - MARGIN - 12) / scale;
      return page[axis] > 2 * half ? clamp(middle, half, page[axis] - half) : page[axis] / 2;
    });
    this.moveTo({ x: midX, y: midY, scale });
  }

  /** Where a swipe shows the most: through the largest region. As a share of the pane, from its right edge. */
  get swipeStart() {
    const boxes = (this.#item.regions ?? []).map(({ box }) => box);
    const [largest] = boxes.sort((a, b) => b[2] * b[3] - a[2] * a[3]);
    const offset = largest ? (largest[0] + largest[2] / 2 - this.camera.x) * this.camera.scale : 0;
    return clamp(0.5 - offset / this.#frame[0], 0.03, 0.97);
  }

  fitPage() {
    this.#frameBox(pageBox(this.#item), 1);
  }

  /** @param {number} index */
  showRegion(index) {
    const region = this.#item.regions?.[index];
    for (const box of this.element.querySelectorAll("rect")) {
      box.classList.toggle("current", box.dataset.region === String(index));
    }
    if (region) this.#frameBox(region.box, 6);
  }

  /** @param {number} direction */
  zoom(direction) {
    const now = this.camera.scale;
    const scale = direction > 0 ? ZOOMS.find((zoom) => zoom > now) : ZOOMS.findLast((zoom) => zoom < now);
    this.moveTo({ ...this.camera, scale: scale ?? now });
  }

  /** @param {number} right @param {number} down In screen pixels. */
  pan(right, down) {
    const { x, y, scale } = this.camera;
    this.moveTo({ x: x + right / scale, y: y + down / scale, scale });
  }

  /** Scrolling pans; with Ctrl, which is how a pinch arrives, it zooms around the pointer.
   * @param {WheelEvent} event @param {HTMLElement} pane */
  #wheel(event, pane) {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return this.pan(event.deltaX, event.deltaY);
    const { x, y, scale: before } = this.camera;
    const scale = clamp(before * 2 ** (-clamp(event.deltaY, -50, 50) / 100), ZOOMS[0], Math.max(...ZOOMS));
    const { left, top, width, height } = pane.getBoundingClientRect();
    const shift = 1 / before - 1 / scale;
    const [right, down] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
    this.moveTo({ x: x + right * shift, y: y + down * shift, scale });
  }

  /** @param {Stage["camera"]} camera */
  moveTo({ x, y, scale }) {
    const [, , width, height] = pageBox(this.#item);
    this.camera = { x: clamp(x, 0, width), y: clamp(y, 0, height), scale };
    const left = Math.round(this.#frame[0] / 2 - this.camera.x * scale);
    const top = Math.round(this.#frame[1] / 2 - this.camera.y * scale);
    for (const world of this.#worlds) set(world, { transform: `translate(${left} ${top}) scale(${scale})` });
    this.element.classList.toggle("crisp", scale >= 1);
    this.#onMove();
  }
}

/** @param {HTMLElement} element @param {(event: PointerEvent) => void} listener */
function onDrag(element, listener) {
  element.addEventListener("pointerdown", (event) => {
    event.stopPropagation();
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) listener(event);
  });
}

/** @param {HTMLElement} pane @param {(share: number) => void} onSwipe */
function swipeHandle(pane, onSwipe) {
  const handle = h("div", { class: "handle" });
  onDrag(handle, ({ clientX }) => {
    const { right, width } = pane.getBoundingClientRect();
    onSwipe((right - clientX) / width);
  });
  return handle;
}
