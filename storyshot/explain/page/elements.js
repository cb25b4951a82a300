import { contentOf, drawnChildren } from "./content.js";
import { hash } from "./hash.js";
import { labelOf } from "./label.js";
import { styleOf } from "./style.js";
import { plainValue } from "./values.js";

/** @typedef {import("./style.js").Style} Style */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */

const FORMAT = 1;
const MAX_ELEMENTS = 2000;
const MAX_STYLE_CHARACTERS = 100_000;

/** Distinct styles, each stored once as its differences from the first. */
class StyleTable {
  /** @type {Style | undefined} */
  base;
  /** @type {Style[]} */
  styles = [];
  /** @type {Map<string, number>} */
  indexes = new Map();
  characters = 0;

  /** @param {Style} style */
  add(style) {
    this.base ??= style;
    /** @type {Style} */
    const own = {};
    for (const name in style) if (style[name] !== this.base[name]) own[name] = style[name];
    for (const name in this.base) if (!(name in style)) own[name] = "";
    const identity = JSON.stringify(own);
    let index = this.indexes.get(identity);
    if (index === undefined) {
      index = this.styles.push(own) - 1;
      this.indexes.set(identity, index);
      this.characters += identity.length;
    }
    return index;
  }
}

/**
 * The pseudo-elements that an element draws, each with its computed style and its content.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {Generator<[string, CSSStyleDeclaration, string]>}
 */
function* pseudoElements(element, style) {
  for (const name of ["::before", "::after"]) {
    const computed = getComputedStyle(element, name);
    const { content } = computed;
    if (content === "none" || content === "normal" || computed.display === "none") continue;
    const shown = plainValue(content).replace(/attr\((.+?)\)/g, (_, key) => element.getAttribute(key) ?? "");
    yield [name, computed, content === '""' ? "" : `text:${hash(shown)}`];
  }
  if (style.display === "list-item" && style.listStyleType !== "none") {
    yield ["::marker", getComputedStyle(element, "::marker"), "text:"];
  }
  if (element.hasAttribute("placeholder") && element.matches(":placeholder-shown")) {
    yield ["::placeholder", getComputedStyle(element, "::placeholder"), "text:"];
  }
  if (element instanceof HTMLDialogElement && element.matches(":modal")) {
    yield ["::backdrop", getComputedStyle(element, "::backdrop"), ""];
  }
}

/**
 * The boxes and visual styles of the page's elements, parents first. It is JSON text because one string
 * leaves the browser far faster than thousands of values do.
 * @param {{clip: Box, scale: number}} shot
 */
export function recordElements({ clip, scale }) {
  const table = new StyleTable();
  const [left, top] = [scrollX - clip[0], scrollY - clip[1]];
  /** @type {[parent: number, label: string, style: number, content: string, ...box: number[]][]} */
  const elements = [];
  /** @type {[Element, number][]} */
  const waiting = [[document.documentElement, -1]];
  const hasRoom = () => elements.length < MAX_ELEMENTS && table.characters < MAX_STYLE_CHARACTERS;

  while (waiting.length && hasRoom()) {
    let [element, parent] = /** @type {[Element, number]} */ (waiting.pop());
    const computed = getComputedStyle(element);
    const { display } = computed;
    if (display === "none" || element.hasAttribute("data-storyshot")) continue;
    const children = drawnChildren(element);
    const content = contentOf(element, children);

    // An element without a box, such as a slot, matters only for its text, which lies in its parent's box.
    const isBoxless = display === "contents" && parent >= 0;
    if (content || !isBoxless) {
      const { x, y, width, height } = element.getBoundingClientRect();
      const box = isBoxless
        ? /** @type {number[]} */ (elements[parent].slice(4))
        : [x + left, y + top, width, height].map((length) => Math.round(length * scale * 100) / 100);
      const style = table.add(styleOf(element, computed, content, false));
      parent = elements.push([parent, labelOf(element), style, content, ...box]) - 1;
      for (const [name, pseudo, shown] of pseudoElements(element, computed)) {
        elements.push([parent, name, table.add(styleOf(element, pseudo, shown, true)), shown, ...box]);
      }
    }
    if (/^(value|surface)/.test(content)) continue;
    for (const child of children.reverse()) if (child instanceof Element) waiting.push([child, parent]);
  }
  const { base, styles } = table;
  const exactSizes = "computedStyleMap" in Element.prototype;
  return JSON.stringify({
    format: FORMAT,
    scale,
    partial: waiting.length > 0,
    exactSizes,
    base,
    styles,
    elements,
  });
}
