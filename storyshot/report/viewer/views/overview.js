/** Every group of the run, by status, with thumbnails. */
/** @import { Review } from "../review.js" */
/** @import { Group, Size, View } from "../types.js" */
import { clamp, count, fill, h, number } from "../dom.js";
import { hint, keyButton } from "../keymap.js";
import { badge, extent, verdictMarks, withSwatches } from "../labels.js";
import { sidesOf, thumbnail } from "../pictures.js";
import { routeTo } from "../review.js";
import { VirtualList } from "../virtual.js";

/** @type {Size} */
const THUMBNAIL = [148, 92];
const NARROW = 720;

/** The first shot before and after, then others as they are now. @param {Group} group @param {number} room */
function strip({ items }, room) {
  const pictures = items.slice(0, room).flatMap((item, index) => {
    const sides = sidesOf(item).slice(index || room < 2 ? -1 : 0);
    return sides.map((side) => ({ item, side }));
  });
  const shown = pictures.slice(0, room);
  const rest = items.length - new Set(shown.map(({ item }) => item)).size;
  const figures = shown.map(({ item, side }) =>
    h("span", { class: "figure" }, thumbnail(item, side, THUMBNAIL), h("small", {}, side.label)),
  );
  const more = h("span", { class: "more" }, shown.length > 0 && rest > 0 && `+${number(rest)}`);
  const element = h("div", { class: "strip" }, ...figures, more);
  // One width for all, so that every row's before and after lie in the same columns.
  if (shown.length) element.style.width = `${room * (THUMBNAIL[0] + 8) + 40}px`;
  return element;
}

/** @param {Review} review */
function headline({ queue, decisions }) {
  const open = queue.items.filter((item) => decisions.isOpen(item)).length;
  const groups = queue.groups.filter(({ items }) => items.some((item) => decisions.isOpen(item))).length;
  const stuck = queue.items.filter((item) => item.obstacle).length;
  if (groups) {
    const shown = decisions.tally(queue.groups.flatMap((group) => group.items)).open;
    return `${count(shown, "shot")} to review, in ${count(groups, "decision")}`;
  }
  if (open) return `The filter hides ${count(open, "shot")} to review`;
  if (stuck) return `${count(stuck, "shot")} cannot be accepted`;
  return queue.items.some((item) => item.decidable || item.done) ? "All is decided" : "Nothing changed";
}

/** @param {Review} review @returns {View} */
export function overview(review) {
  const { data, queue, decisions } = review;
  const list = new VirtualList("Groups", show);
  const heading = h("h1");
  const start = h("button", { type: "button", class: "primary", click: begin }, "Start reviewing");
  const nothing = h("p", { class: "nothing" }, "No shot matches the filter.");
  const warnings = data.warnings.map((warning) => h("li", {}, warning));
  const element = h(
    "div",
    { class: "overview" },
    h("div", { class: "hero" }, h("div", {}, heading, h("p", {}, data.facts.join(" · "))), start),
    warnings.length > 0 && h("ul", { class: "warnings", tabindex: 0, "aria-label": "Warnings" }, ...warnings),
    nothing,
    list.element,
  );

  function firstOpen() {
    return queue.groups.find(({ items }) => items.some((item) => decisions.isOpen(item)));
  }

  function begin() {
    const group = firstOpen();
    if (group) review.go(routeTo(group));
  }

  /** @param {Group} group @param {boolean} marked @param {number} room */
  function card(group, marked, room) {
    const buttons = [keyButton("reject", "Reject", "reject"), keyButton("accept", "Accept", "accept")];
    for (const button of buttons) button.tabIndex = -1;
    /** A button acts on the marked group, so it marks its own first. @param {MouseEvent} event */
    const click = ({ target }) => {
      if (buttons.some((button) => button.contains(/** @type {Node} */ (target)))) {
        review.route = { view: "overview", group: group.id };
      } else review.go(routeTo(group));
    };
    const text = h(
      "div",
      { class: "about" },
      h("h3", { title: group.title }, ...withSwatches(group.title)),
      h("p", {}, extent(group)),
      h(
        "div",
        { class: "marks" },
        ...verdictMarks(group.items, decisions),
        marked && h("span", { class: "tip" }, hint("open"), " to look closer"),
      ),
    );
    const choices = h("div", { class: "choices" }, ...(group.items.some((i) => i.decidable) ? buttons : []));
    const attributes = { class: "card", "aria-current": marked && "true", click };
    return h("div", {}, h("article", attributes, text, strip(group, room), choices));
  }

  function show() {
    fill(heading, headline(review));
    start.hidden = !firstOpen();
    nothing.hidden = queue.groups.length > 0;
    const narrow = list.width < NARROW;
    const room = clamp(Math.floor((list.width - (narrow ? 66 : 600)) / (THUMBNAIL[0] + 8)), 1, 5);
    const current = review.group;
    const rows = [];
    let marked = -1;
    for (const [status, groups] of Map.groupBy(queue.groups, (group) => group.status)) {
      const shots = groups.reduce((sum, group) => sum + group.items.length, 0);
      rows.push({
        height: 44,
        draw: () => h("h2", { class: "section" }, badge(status), count(shots, "shot")),
      });
      for (const group of groups) {
        if (group === current) marked = rows.length;
        const height = narrow && sidesOf(group.items[0]).length ? 236 : 128;
        rows.push({ height, draw: () => card(group, group === current, room) });
      }
    }
    element.classList.toggle("narrow", narrow);
    list.show(rows, marked);
  }

  /** @param {number} step */
  const move = (step) => () => {
    const group = review.neighbour(step);
    if (group) review.go({ view: "overview", group: group.id });
  };
  const items = () => review.group?.items ?? [];
  const actions = {
    ...review.deciding(items),
    ...review.deciding(items, "Group"),
    nextGroup: move(1),
    previousGroup: move(-1),
    open: () => review.openNeighbour(0),
  };
  return { element, actions, show };
}
