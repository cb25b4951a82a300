/** All that the run knows about a shot, as sections of the inspector. */
/** @import { Child } from "../dom.js" */
/** @import { Review } from "../review.js" */
/** @import { Finding, Item } from "../types.js" */
import { count, h } from "../dom.js";
import { badge, verdictMarks, webLink, withSwatches } from "../labels.js";
import { sidesOf, thumbnail } from "../pictures.js";

/** @param {string} heading @param {...Child} content */
const section = (heading, ...content) => h("section", {}, h("h2", {}, heading), ...content);

/** @template T @param {string} heading @param {T[] | undefined} entries @param {(entry: T, index: number) => Child[]} draw */
const listed = (heading, entries, draw) =>
  entries && section(heading, h("ul", {}, ...entries.map((entry, i) => h("li", {}, ...draw(entry, i)))));

/** @param {Finding} finding */
const describeFinding = ({ kind, rule, message, element, impact, help_url, gates }) => [
  h("p", {}, badge(gates ? "error" : "flaky", kind), " ", webLink(help_url, rule) ?? h("strong", {}, rule)),
  h("p", {}, message, impact && ` (${impact})`),
  element && h("code", {}, element),
];

/** @param {string} diff */
function ariaDiff(diff) {
  /** @param {string} line */
  const draw = (line) => h(line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span", {}, line);
  return section("Accessibility tree", h("pre", {}, ...diff.split("\n").map(draw)));
}

/** @param {Item} item @param {Review} review */
function modes(item, review) {
  const all = review.queue.modesOf(item);
  const buttons = all.map((other) => {
    const click = () => review.go({ view: "shot", key: other.key });
    const disabled = !review.queue.groupOf(other.key);
    return h(
      "button",
      { type: "button", click, disabled, "aria-current": other === item && "true" },
      thumbnail(other, sidesOf(other).at(-1), [122, 68]),
      h("span", {}, other.mode),
      verdictMarks([other], review.decisions).find(Boolean) || badge(other.status),
    );
  });
  return all.length > 1 && section("Modes", h("div", { class: "modes" }, ...buttons));
}

/** @param {Item} item @param {Review} review @param {(index: number) => void} showRegion */
export function evidence(item, review, showRegion) {
  const { obstacle, error, quarantine, origin, diff_pixels, file, line } = item;
  const regions = listed(
    item.status === "flaky" ? "What moves" : "Regions",
    item.regions,
    (region, index) => [
      h(
        "button",
        { type: "button", class: "region", click: () => showRegion(index) },
        h("code", {}, region.element ?? `at ${region.box[0]}, ${region.box[1]}`),
        h("small", {}, `${region.box[2]}×${region.box[3]}`),
      ),
    ],
  );
  return [
    obstacle && h("section", { class: "obstacle" }, h("h2", {}, "Cannot be accepted"), h("p", {}, obstacle)),
    error && section("Error", h("pre", {}, error)),
    quarantine && section("In quarantine", h("p", {}, quarantine)),
    origin &&
      section("Moved from", h("code", {}, origin.key), h("p", {}, "Accepting deletes that baseline.")),
    item.status === "removed" && section("Removed", h("p", {}, "Accepting deletes this baseline.")),
    listed("Why it changed", item.causes, withSwatches),
    listed("Findings", item.findings, describeFinding),
    item.aria_diff && ariaDiff(item.aria_diff),
    listed("Notes from the run", item.notes, (note) => [note]),
    modes(item, review),
    regions,
    section(
      "Shot",
      h("code", {}, item.key),
      file && h("p", {}, line ? `${file}:${line}` : file),
      diff_pixels && h("p", {}, `${count(diff_pixels, "pixel")} changed`),
    ),
  ];
}
