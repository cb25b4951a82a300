/** One shot, or all modes of its story, with the evidence beside it. */
/** @import { Review } from "../review.js" */
/** @import { Item, Route, View } from "../types.js" */
import { count, fill, h, number, set } from "../dom.js";
import { keyButton, signButton } from "../keymap.js";
import { badge, storyName, verdictMarks, webLink } from "../labels.js";
import { sidesOf } from "../pictures.js";
import { evidence } from "./evidence.js";
import { lens } from "./lens.js";

/** @param {Review} review @returns {View} */
export function shotView(review) {
  const { queue, decisions } = review;
  /** @type {Item} */
  let item;
  let region = -1;
  let allModes = false;

  const stages = lens();
  const about = h("div", { class: "about" });
  const position = h("span", { class: "position" });
  const facts = h("div", { class: "facts", tabindex: 0, role: "group", "aria-label": "Evidence" });
  const input = () => decisions.setNote(item, note.value);
  const note = h("textarea", { rows: 2, placeholder: "Leave a note (C)", "aria-label": "Your note", input });
  const modes = keyButton("modes", "All modes", "quiet");
  const accept = keyButton("accept", "Accept", "primary");
  const choices = [keyButton("reject", "Reject", "reject"), accept];
  const acceptGroup = keyButton("acceptGroup", "Accept group", "accept");
  const steps = h("div", { class: "steps" }, signButton("previousShot"), position, signButton("nextShot"));
  const element = h(
    "div",
    { class: "shot" },
    h("div", { class: "heading" }, signButton("back"), about, steps),
    h("div", { class: "tools" }, ...stages.controls, modes),
    stages.element,
    h("div", { class: "inspector" }, facts, note),
    h(
      "div",
      { class: "decide" },
      keyButton("undo", "Undo", "quiet"),
      keyButton("nextRegion", "Next region", "quiet"),
      h("span", { class: "spacer" }),
      keyButton("skip", "Skip"),
      ...choices,
      acceptGroup,
    ),
  );

  const siblings = () => review.group?.items ?? [];
  const onScreen = () =>
    allModes ? queue.modesOf(item).filter((other) => other === item || sidesOf(other).length) : [item];

  /** @param {number} index */
  function showRegion(index) {
    const { regions } = item;
    if (!regions) return review.say("This shot has no regions.");
    region = (index + regions.length) % regions.length;
    stages.showRegion(item, region);
    for (const [i, button] of facts.querySelectorAll(".region").entries()) {
      set(button, { "aria-current": i === region && "true" });
    }
    review.say(
      [`Region ${region + 1} of ${regions.length}`, regions[region].element].filter(Boolean).join(": "),
    );
  }

  /** @param {Route} route */
  function show(route) {
    const index = siblings().findIndex(({ key }) => route.view === "shot" && key === route.key);
    item = siblings()[index];
    region = -1;
    const line = [
      badge(item.origin ? "moved" : item.status),
      item.mode,
      ...verdictMarks([item], decisions),
      webLink(item.url, "Live story"),
    ];
    fill(about, h("h1", {}, storyName(item)), h("p", {}, ...line));
    fill(position, `${number(index + 1)} of ${number(siblings().length)}`);
    fill(facts, ...evidence(item, review, showRegion));
    note.value = decisions.note(item);

    const deciding = onScreen().filter((shown) => shown.decidable).length;
    fill(accept.children[0], deciding > 1 ? `Accept ${count(deciding, "mode")}` : "Accept");
    for (const button of choices) set(button, { "aria-disabled": String(!deciding) });
    const { open, skip } = decisions.tally(siblings());
    acceptGroup.hidden = open + skip < 2;
    fill(acceptGroup.children[0], `Accept all ${number(open + skip)}`);
    set(modes, { "aria-pressed": String(allModes), hidden: queue.modesOf(item).length < 2 });
    stages.show(onScreen());
    preload(neighbour(1));
  }

  /** The next or previous shot, across the edge of the group. @param {number} step */
  const neighbour = (step) =>
    siblings()[siblings().indexOf(item) + step] ?? review.neighbour(step)?.items.at(step > 0 ? 0 : -1);

  /** @param {number} step */
  const move = (step) => () => {
    const next = neighbour(step);
    if (next) review.go({ view: "shot", key: next.key });
  };

  const actions = {
    ...stages.actions,
    ...review.deciding(onScreen),
    ...review.deciding(siblings, "Group"),
    nextShot: move(1),
    previousShot: move(-1),
    nextRegion: () => showRegion(region + 1),
    previousRegion: () => showRegion(Math.max(region, 0) - 1),
    note: () => note.focus(),
    live: () => about.querySelector("a")?.click(),
    modes() {
      allModes = !allModes;
      show(review.route);
    },
    back() {
      const group = review.group?.id ?? "";
      review.go(
        siblings().length > 1 ? { view: "group", group, key: item.key } : { view: "overview", group },
      );
    },
  };
  return { element, actions, show };
}

/** @param {Item | undefined} item */
function preload(item) {
  for (const { url } of item ? sidesOf(item) : []) new Image().src = url;
}
