/** The queue of groups, beside a group or a shot. */
/** @import { Review } from "../review.js" */
/** @import { Group } from "../types.js" */
import { count, h } from "../dom.js";
import { badge, storyName, verdictMarks, withSwatches } from "../labels.js";
import { routeTo } from "../review.js";
import { VirtualList } from "../virtual.js";

/** @param {Review} review */
export function sidebar(review) {
  const list = new VirtualList("Groups");

  /** @param {Group} group @param {boolean} marked */
  function entry(group, marked) {
    const { items, status, title } = group;
    const marks = verdictMarks(items, review.decisions).filter(Boolean);
    const size = items.length > 1 ? count(items.length, "shot") : storyName(items[0]);
    const click = () => review.go(routeTo(group));
    return h(
      "div",
      { class: "entry", "aria-current": marked && "true", title, click },
      h("p", {}, ...withSwatches(title)),
      h("div", {}, marks[0] || badge(status), h("span", {}, size)),
    );
  }

  function show() {
    const { groups } = review.queue;
    const current = review.group;
    const rows = groups.map((group) => ({ height: 80, draw: () => entry(group, group === current) }));
    list.show(rows, current ? groups.indexOf(current) : -1);
  }

  return { element: list.element, show };
}
