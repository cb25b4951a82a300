/** The small pieces of text that every view shows in the same way. */
/** @import { Decisions } from "./decisions.js" */
/** @import { Group, Item, Status } from "./types.js" */
import { count, h, number } from "./dom.js";
import { PAST } from "./review.js";

const SIGNS = { accept: "✓", reject: "✕", skip: "↷" };

/** @param {Item} item */
export const storyName = ({ title, name, story }) =>
  name ? [title, name].filter(Boolean).join(" / ") : story;

/** @param {Status} status @param {string} label */
export const badge = (status, label = status) => h("span", { class: `badge ${status}` }, label);

/** A sentence in which each colour has its swatch. @param {string} text */
export function withSwatches(text) {
  return text
    .split(/(#(?:[\da-f]{8}|[\da-f]{6})\b|(?:rgba?|oklch|oklab)\([\d\s.,/%-]+\))/i)
    .map((part, i) => {
      if (i % 2 === 0) return part;
      const swatch = h("i", { class: "swatch" });
      swatch.style.setProperty("--colour", part);
      return h("span", { class: "colour" }, swatch, part);
    });
}

/** @param {Group} group */
export function extent({ items }) {
  const modes = [...new Set(items.map((item) => item.mode))];
  const stories = new Set(items.map((item) => item.story)).size;
  return [
    items.length > 1 && count(items.length, "shot"),
    stories > 1 ? count(stories, "story", "stories") : storyName(items[0]),
    modes.length > 4 ? count(modes.length, "mode") : modes.join(", "),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What has been decided on these items. @param {Item[]} items @param {Decisions} decisions */
export function verdictMarks(items, decisions) {
  const tally = decisions.tally(items);
  /** @param {string} kind @param {number} amount @param {string} word @param {string} sign */
  const mark = (kind, amount, word, sign) =>
    amount > 0 &&
    h(
      "span",
      { class: `mark ${kind}` },
      h("span", { "aria-hidden": "true" }, sign),
      amount < items.length ? `${number(amount)} ${word}` : word,
    );
  const verdicts = /** @type {(keyof typeof PAST)[]} */ (Object.keys(PAST));
  return [
    ...verdicts.map((verdict) => mark(verdict, tally[verdict], PAST[verdict], SIGNS[verdict])),
    mark("accept", items.filter((item) => item.done).length, "already accepted", SIGNS.accept),
    mark("blocked", items.filter((item) => item.obstacle).length, "cannot be accepted", "!"),
  ];
}

/** Only a web address becomes a link. @param {string | undefined} url @param {string} label */
export function webLink(url, label) {
  if (!url || !/^https?:\/\//i.test(url)) return undefined;
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label, " ↗");
}
