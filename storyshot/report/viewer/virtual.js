/** A scrolling list that holds only the rows near the screen, so its cost does not grow with the run. */
import { h } from "./dom.js";

const MARGIN = 240;

/** @typedef {{ height: number, draw: () => HTMLElement }} Row */

export class VirtualList {
  /** @type {Row[]} */
  #rows = [];
  #tops = [0];
  /** @type {Map<number, HTMLElement>} */
  #drawn = new Map();
  #sheet = h("div", { class: "sheet" });

  /** @param {string} label @param {() => void} onResize Called for a new width, which may need new rows. */
  constructor(label, onResize = () => {}) {
    const attributes = { class: "scroller", tabindex: 0, role: "group", "aria-label": label };
    this.element = h("div", { ...attributes, scroll: () => this.#draw() }, this.#sheet);
    let width = 0;
    new ResizeObserver(() => {
      if (!this.element.isConnected) return;
      if (width !== this.width) onResize();
      width = this.width;
      this.#draw();
    }).observe(this.element);
  }

  get width() {
    return this.#sheet.clientWidth;
  }

  /** @param {Row[]} rows @param {number} marked The row to bring into view. */
  show(rows, marked) {
    this.#rows = rows;
    this.#tops = [0];
    for (const [index, row] of rows.entries()) this.#tops.push(this.#tops[index] + row.height);
    this.#sheet.style.height = `${this.#tops[rows.length]}px`;
    this.#sheet.replaceChildren();
    this.#drawn.clear();
    if (marked >= 0) {
      const { scrollTop, clientHeight } = this.element;
      const lowest = this.#tops[marked + 1] - clientHeight + 48;
      this.element.scrollTop = Math.min(Math.max(scrollTop, lowest), this.#tops[marked] - 48);
    }
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(
      0,
      this.#tops.findLastIndex((top) => top <= scrollTop - MARGIN),
    );
    const last = this.#tops.findLastIndex((top) => top < scrollTop + clientHeight + MARGIN);
    for (const [index, element] of this.#drawn) {
      if (index >= first && index <= last) continue;
      element.remove();
      this.#drawn.delete(index);
    }
    for (let index = Math.min(last, this.#rows.length - 1); index >= first; index--) {
      if (this.#drawn.has(index)) continue;
      const element = this.#rows[index].draw();
      element.style.top = `${this.#tops[index]}px`;
      element.style.height = `${this.#rows[index].height}px`;
      this.#sheet.insertBefore(element, this.#drawn.get(index + 1) ?? null);
      this.#drawn.set(index, element);
    }
  }
}
