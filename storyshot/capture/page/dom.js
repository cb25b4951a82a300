// Looking at the page through its shadow roots, closed ones included.
import { intercept } from "./native.js";

/** @type {Set<ShadowRoot>} */
const shadowRoots = new Set();
/** @type {WeakMap<Element, ShadowRoot>} */
const shadowOf = new WeakMap();

export function installShadowTracking() {
  intercept(Element.prototype, "attachShadow", (original, host, args) => {
    const root = Reflect.apply(original, host, args);
    shadowRoots.add(root);
    shadowOf.set(host, root);
    return root;
  });
}

/** Finds the roots that the HTML parser made, which no script attached. @param {Root} root */
export function findDeclaredRoots(root = document) {
  for (const { shadowRoot } of root.querySelectorAll("*")) {
    if (!shadowRoot) continue;
    shadowRoots.add(shadowRoot);
    findDeclaredRoots(shadowRoot);
  }
}

/** @returns {Root[]} */
export const allRoots = () => [document, ...[...shadowRoots].filter((root) => root.isConnected)];

/** @param {string} selector @param {Root[]} roots @returns {Loose[]} */
export const findAll = (selector, roots = allRoots()) =>
  roots.flatMap((root) => [...root.querySelectorAll(selector)]);

/** @param {Element} element */
export const isVisible = (element) =>
  element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0;

export function focusedElement() {
  let element = document.activeElement;
  for (let inner = element; inner; inner = shadowOf.get(inner)?.activeElement ?? null) element = inner;
  return element;
}

/** A short name for messages, without any of the element's text. @param {Element} element */
export function label(element) {
  const name = element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : "";
  return `${element.localName}${name}`.slice(0, 80);
}

/** @param {string | URL} url */
export const withoutQuery = (url) => `${url}`.replace(/[?#].*/s, "").slice(0, 200);
