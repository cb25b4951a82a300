import { plainValue, shorthand } from "./values.js";

/** @typedef {Record<string, string>} Style */

/** @param {string} names */
const list = (names) => names.trim().split(/\s+/);

const ALWAYS = list(`
  display position float visibility opacity overflow box-sizing padding vertical-align
  align-self justify-self order flex grid-area aspect-ratio z-index column-count
  background-color background-image border-width border-radius box-shadow outline-style
  filter backdrop-filter mix-blend-mode clip-path mask-image translate rotate scale
  color font-family font-size font-weight font-style line-height letter-spacing
  text-align text-transform text-decoration-line white-space direction writing-mode`);

const SIDES = list("top right bottom left");
const SIZES = list("width height min-width min-height max-width max-height transform");
const GRID = list("grid-template-columns grid-template-rows");

/**
 * Each read costs time, so these are read only where they have an effect.
 * @type {[(style: Style, content: string) => boolean, string[]][]}
 */
const CONDITIONAL = [
  [(style) => style["border-width"] !== "0px", list("border-style border-color")],
  [(style) => style["outline-style"] !== "none", list("outline-width outline-color outline-offset")],
  [
    (style) => style["background-image"] !== "none",
    list("background-size background-position background-repeat background-clip"),
  ],
  [(style) => style["mask-image"] !== "none", list("mask-size mask-position")],
  [
    (style) => style["text-decoration-line"] !== "none",
    list("text-decoration-color text-decoration-style text-decoration-thickness text-underline-offset"),
  ],
  [
    (style) => /flex|grid/.test(style.display),
    list("gap flex-flow align-items align-content justify-content justify-items"),
  ],
  [(style) => style.display.includes("grid"), list("grid-auto-flow grid-auto-rows grid-auto-columns")],
  [(style) => style.display.endsWith("table"), list("border-collapse border-spacing table-layout")],
  [(style) => style.display === "list-item", list("list-style-type list-style-position")],
  [
    (_, content) => /^(text|value)/.test(content),
    list(`text-shadow text-indent text-overflow word-spacing word-break overflow-wrap -webkit-line-clamp
      font-stretch font-variant font-feature-settings font-variation-settings`),
  ],
  [(_, content) => content.startsWith("value"), list("appearance accent-color color-scheme")],
  [(_, content) => /^(image|surface)/.test(content), list("object-fit object-position")],
];

const SVG_PAINT = list(`fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray
  stroke-dashoffset stroke-linecap stroke-linejoin`);

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} computed
 * @param {string} content
 * @param {boolean} isPseudo
 */
export function styleOf(element, computed, content, isPseudo) {
  /** @type {Style} */
  const style = {};
  /** @param {string[]} names */
  const read = (names) => {
    for (const name of names) style[name] = plainValue(computed.getPropertyValue(name));
  };
  read(ALWAYS);
  for (const [applies, names] of CONDITIONAL) if (applies(style, content)) read(names);
  if (element instanceof SVGElement) read(SVG_PAINT);
  if (style.overflow !== "visible" && !isPseudo) {
    style["scroll-position"] = `${element.scrollLeft}px ${element.scrollTop}px`;
  }

  // getComputedStyle turns `auto` and percentages into pixels, which would make each effect look like a
  // cause. The typed map keeps them, but Firefox and pseudo-elements have none.
  const typed = isPseudo ? undefined : element.computedStyleMap?.();
  /** @param {string} name */
  const asWritten = (name) => plainValue(typed ? String(typed.get(name)) : computed.getPropertyValue(name));
  for (const name of style.display.includes("grid") ? [...SIZES, ...GRID] : SIZES)
    style[name] = asWritten(name);
  style.margin = shorthand(SIDES.map((side) => asWritten(`margin-${side}`)));
  if (style.position !== "static") style.inset = shorthand(SIDES.map(asWritten));
  return style;
}
