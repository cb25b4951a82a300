import { hash, hashUrl } from "./hash.js";

/** Drawn by something that styles do not describe. */
const SURFACES = new Set(["canvas", "video", "iframe", "object", "embed"]);
const NOT_SVG_GEOMETRY = /^(class|id|style|role|color|fill|stroke|stroke-width|opacity|(data|aria)-.*)$/;
const CELL_ATTRIBUTES = ["colspan", "rowspan"];

/**
 * The nodes that are drawn as an element's children, through shadow roots and slots.
 * @param {Element} element
 * @returns {Node[]}
 */
export function drawnChildren(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

/** @param {Element} element */
function controlState(element) {
  if (element instanceof HTMLInputElement) {
    const isToggle = element.type === "checkbox" || element.type === "radio";
    if (isToggle) return [element.type, element.checked, element.indeterminate];
    const shown = element.type === "password" ? element.value.length : element.value;
    return [element.type, shown || element.placeholder];
  }
  if (element instanceof HTMLTextAreaElement) return [element.value || element.placeholder];
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label);
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return [element.value, element.max];
  }
  return null;
}

/** @param {SVGElement} element */
function svgGeometry(element) {
  return [...element.attributes]
    .filter(({ name }) => !NOT_SVG_GEOMETRY.test(name))
    .map(({ name, value }) => `${name}=${value.replace(/url\(.*\)/, "")}`)
    .sort();
}

/**
 * What an element itself shows, as `kind:hash`, or "" for a mere box.
 * @param {Element} element
 * @param {Node[]} children
 */
export function contentOf(element, children) {
  if (element instanceof HTMLImageElement) return `image:${hashUrl(element.currentSrc)}`;
  if (SURFACES.has(element.localName)) return "surface:";
  const state = controlState(element);
  if (state) return `value:${hash(state.join())}`;

  if (children.some((node) => node instanceof Text && node.data.trim())) {
    // A mark for each child element keeps the text's place among them.
    const parts = children.map((node) =>
      node instanceof Text ? node.data : node instanceof Element ? "\0" : "",
    );
    const spans = CELL_ATTRIBUTES.map((name) => element.getAttribute(name) ?? "");
    return `text:${hash(parts.join("").replace(/^[ \n]+|[ \n]+$/g, "") + spans.join(""))}`;
  }
  if (element instanceof SVGImageElement) return `image:${hashUrl(element.href.baseVal)}`;
  return element instanceof SVGElement ? `shape:${hash(svgGeometry(element).join())}` : "";
}
