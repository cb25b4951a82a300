/** A contact sheet of one group: each story's modes side by side, before above after. */
/** @import { Review } from "../review.js" */
/** @import { Group, Item, Size, View } from "../types.js" */
import { clamp, count, fill, h, set } from "../dom.js";
import { keyButton, signButton } from "../keymap.js";
import { badge, extent, storyName, verdictMarks, withSwatches } from "../labels.js";
import { sidesOf, thumbnail } from "../pictures.js";
import { VirtualList } from "../virtual.js";

const TILE_WIDTH = 220;
const PICTURE_HEIGHT = 104;
const GAP = 12;
const LISTED_CAUSES = 4;

/** @template T @param {T[]} list @param {number} size */
const chunks = (list, size) =>
  Array.from({ length: Math.ceil(list.length / size) }, (_, i) => list.slice(i * size, (i + 1) * size));

/** What the title had no room for, so that nobody has to open a shot to learn it. @param {Group} group */
function otherCauses({ title, items }) {
  const causes = new Set(
    items.flatMap((item) => item.causes ?? []).map((cause) => cause.replace(/^.*?: /, "")),
  );
  const unsaid = [...causes].filter((cause) => !title.includes(cause.replace(/^\S+ | \([a-z ,]+\)$/g, "")));
  const shown = unsaid.slice(0, LISTED_CAUSES).map((cause) => h("span", {}, ...withSwatches(cause)));
  const rest = unsaid.length - shown.length;
  return shown.length > 0 && h("p", {}, "Also:", ...shown, rest > 0 && `and ${count(rest, "other")}`);
}

/** @param {Review} review @returns {View} */
export function groupView(review) {
  const { decisions } = review;
  const list = new VirtualList("Shots of the group", show);
  const about = h("div", { class: "about" });
  const accept = keyButton("accept", "Accept", "primary");
  const choices = [keyButton("reject", "Reject", "reject"), accept];
  const element = h(
    "div",
    { class: "group" },
    h("div", { class: "heading" }, signButton("back"), about),
    list.element,
    h(
      "div",
      { class: "decide" },
      keyButton("undo", "Undo", "quiet"),
      keyButton("open", "Inspect", "quiet"),
      keyButton("exclude", "Reject marked", "quiet"),
      h("span", { class: "spacer" }),
      keyButton("skip", "Skip"),
      ...choices,
    ),
  );

  const items = () => review.group?.items ?? [];
  function marked() {
    const { route } = review;
    return items().find((item) => route.view === "group" && item.key === route.key) ?? items()[0];
  }

  /** @param {Item} item @param {boolean} current @param {Size} frame */
  function tile(item, current, frame) {
    const click = () => review.go({ view: "shot", key: item.key });
    const pictures = sidesOf(item).map((side) =>
      h("span", { class: "figure" }, thumbnail(item, side, frame), h("small", {}, side.label)),
    );
    const caption = h("div", {}, h("span", {}, item.mode), ...verdictMarks([item], decisions));
    return h("div", { class: "tile", "aria-current": current && "true", click }, ...pictures, caption);
  }

  function rows() {
    const stories = [...Map.groupBy(items(), (item) => item.story).values()];
    const fitting = Math.max(1, Math.floor(list.width / TILE_WIDTH));
    const modes = Math.min(fitting, Math.max(...new Set(stories.map((story) => story.length))));
    const cards = stories.flatMap((story) => chunks(story, modes));
    const columns = clamp(Math.floor(fitting / modes), 1, Math.max(2, cards.length));
    // A few shots get the room that many would share.
    const tall = Math.ceil(cards.length / columns) * (4 * PICTURE_HEIGHT + 88) < list.element.clientHeight;
    const cardWidth = (list.width - GAP * (columns - 1)) / columns;
    /** @type {Size} */
    const frame = [Math.floor((cardWidth - 10) / modes) - 8, PICTURE_HEIGHT * (tall ? 2 : 1)];
    const current = marked();
    /** @param {Item[]} shots */
    const card = (shots) => {
      // The story's own name comes first, since that is what a cut would lose.
      const { name, story, title } = shots[0];
      const names = [name ?? story, " ", h("span", {}, title?.split("/").at(-1))];
      const tiles = shots.map((item) => tile(item, item === current, frame));
      return h(
        "article",
        { class: "story" },
        h("h2", { title: storyName(shots[0]) }, ...names),
        h("div", {}, ...tiles),
      );
    };
    list.element.style.setProperty("--columns", String(columns));
    list.element.style.setProperty("--tile", `${frame[0] + 8}px`);
    return chunks(cards, columns).map((line) => ({
      height: 84 + (frame[1] + 2) * Math.max(...line.flat().map((item) => sidesOf(item).length)),
      draw: () => h("div", { class: "stories" }, ...line.map(card)),
      marked: line.some((shots) => shots.includes(current)),
    }));
  }

  function show() {
    const { group } = review;
    if (!group) return;
    const facts = h("p", {}, badge(group.status), extent(group), ...verdictMarks(group.items, decisions));
    fill(about, h("h1", { title: group.title }, ...withSwatches(group.title)), facts, otherCauses(group));
    const { open, skip, ...decided } = decisions.tally(group.items);
    const amount = open + skip || decided.accept + decided.reject;
    fill(accept.children[0], amount ? `Accept ${count(amount, "shot")}` : "Accept");
    for (const button of choices) set(button, { "aria-disabled": String(!amount) });
    const lines = rows();
    list.show(
      lines,
      lines.findIndex((line) => line.marked),
    );
  }

  /** @param {number} step */
  function mark(step) {
    const item = items()[items().indexOf(marked()) + step] ?? marked();
    review.go({ view: "group", group: review.group?.id ?? "", key: item.key });
  }

  const actions = {
    ...review.deciding(items),
    ...review.deciding(items, "Group"),
    exclude() {
      if (!review.decide([marked()], "reject")) return;
      if (items().some((item) => decisions.isOpen(item))) mark(1);
      else review.advance();
    },
    nextShot: () => mark(1),
    previousShot: () => mark(-1),
    open: () => review.go({ view: "shot", key: marked().key }),
    back: () => review.go({ view: "overview", group: review.group?.id }),
  };
  return { element, actions, show };
}
