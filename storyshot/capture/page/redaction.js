// Keeps redacted elements out of pictures, and tells Python their text so that it stays out of messages too.
import { findAll } from "./dom.js";
import { boxOf } from "./measuring.js";

const SPOKEN_ATTRIBUTES = ["alt", "title", "aria-label", "placeholder"];

/** @type {Set<string>} */
const seen = new Set();
/** @type {MutationObserver | undefined} */
let watcher;
/** @type {Map<Element, string | null>} */
const hidden = new Map();

/** A message may quote the whole text, or any node of it. @param {Loose} node */
function remember(node) {
  if (node instanceof Text) seen.add(node.data);
  if (node instanceof Element) {
    if (node.matches("style, script")) return;
    for (const name of SPOKEN_ATTRIBUTES) seen.add(node.getAttribute(name) ?? "");
    if ("value" in node && typeof node.value === "string") seen.add(node.value);
  }
  for (const child of [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])]) remember(child);
}

/** @param {string[]} selectors */
function find(selectors) {
  const elements = selectors.flatMap((selector) => findAll(selector));
  for (const element of elements) {
    seen.add(element.textContent);
    remember(element);
  }
  return elements;
}

/** A story that fails may take its elements away before anyone asks for their text. @param {string[]} selectors */
export function watchRedacted(selectors) {
  watcher?.disconnect();
  seen.clear();
  if (!selectors.length) return;
  find(selectors);
  watcher = new MutationObserver(() => find(selectors));
  watcher.observe(document, { subtree: true, childList: true, characterData: true });
}

/**
 * Covers the elements from the top layer, which is above dialogs too.
 * @param {string[]} selectors
 * @returns {string[]} all the text that they have held
 */
export function redact(selectors) {
  for (const cover of document.querySelectorAll('[data-storyshot="cover"]')) cover.remove();
  for (const element of find(selectors)) {
    element.dataset.storyshot = "redacted";
    // Text may overflow the box that the cover hides.
    element.style.setProperty("transition", "none", "important");
    element.style.setProperty("opacity", "0", "important");
    const [x, y, width, height] = boxOf(element);
    const cover = document.createElement("div");
    cover.dataset.storyshot = "cover";
    cover.popover = "manual";
    cover.style.cssText = `all: initial; position: absolute; background: #000; forced-color-adjust: none;
      pointer-events: none; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
    document.documentElement.append(cover);
    cover.showPopover();
  }
  return [...seen];
}

/** Takes these elements out of the ARIA tree, and puts those of the last call back. @param {string[]} selectors */
export function hideFromAria(selectors) {
  for (const [element, before] of hidden) element.ariaHidden = before;
  hidden.clear();
  for (const element of new Set(selectors.flatMap((selector) => findAll(selector)))) {
    hidden.set(element, element.ariaHidden);
    element.ariaHidden = "true";
  }
}
