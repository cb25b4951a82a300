// What Python needs to know of a settled page: what to shoot, what to mask, and what deserves a note.
import { findAll, isVisible, label } from "./dom.js";

const HIDDEN_ENOUGH = 40;

/** @param {DOMRect} rect @returns {PageBox} */
const onPage = (rect) => [rect.x + scrollX, rect.y + scrollY, rect.width, rect.height];

/** An element with `display: contents` has no box, but its content has. @param {Element} element */
export function boxOf(element) {
  if (element.getClientRects().length) return onPage(element.getBoundingClientRect());
  const range = document.createRange();
  range.selectNodeContents(element);
  return onPage(range.getBoundingClientRect());
}

/** @param {string} selector */
const boxesOf = (selector) =>
  findAll(selector)
    .map(boxOf)
    .filter(([, , width, height]) => width > 0 && height > 0);

/** @param {string[]} selectors */
export const masks = (selectors) =>
  Object.fromEntries(selectors.map((selector) => [selector, boxesOf(selector)]));

function clippedScroller() {
  const scroller = findAll("body, body *, :host *").find(
    (element) =>
      element.scrollHeight - element.clientHeight > HIDDEN_ENOUGH &&
      element.clientHeight > 0 &&
      element !== document.scrollingElement &&
      /auto|scroll/.test(getComputedStyle(element).overflowY) &&
      isVisible(element),
  );
  return scroller && { element: label(scroller), hidden: scroller.scrollHeight - scroller.clientHeight };
}

/** The outermost element that reaches furthest past the viewport's side. @param {number} pageWidth */
function overflowing(pageWidth) {
  const reach = (/** @type {Element} */ element) => {
    const { left, right } = element.getBoundingClientRect();
    return Math.max(right + scrollX, innerWidth - left - scrollX);
  };
  const elements = findAll("body *, :host *");
  const culprit =
    elements.find((element) => Math.abs(reach(element) - pageWidth) <= 1) ??
    elements.findLast((element) => element.scrollWidth > innerWidth) ??
    document.body;
  return { element: label(culprit), by: pageWidth - innerWidth };
}

/** @param {TakeSettings} take */
export function measure(take) {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const [width, height] = [Math.max(scrollWidth, innerWidth), Math.max(scrollHeight, innerHeight)];
  const selected = take.selector ? boxesOf(take.selector) : [];
  const rightToLeft = getComputedStyle(document.body).direction === "rtl";
  return {
    // A right-to-left page overflows to the left of its origin.
    page: [rightToLeft ? innerWidth - width : 0, 0, width, take.cropToViewport ? innerHeight : height],
    viewport: [scrollX, scrollY, innerWidth, innerHeight],
    selected,
    direction: document.documentElement.dir,
    scroller: clippedScroller(),
    overflow: width > innerWidth ? overflowing(width) : undefined,
  };
}

/** Images that arrived but could not be shown, which no status code tells. */
export const brokenImages = () =>
  findAll("img")
    .filter(
      (image) =>
        image.currentSrc && image.complete && !image.naturalWidth && !/\.svg|svg\+xml/.test(image.currentSrc),
    )
    .map((image) => image.currentSrc);
