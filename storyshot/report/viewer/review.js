/** The review in progress: where the reviewer is, and where each decision leads. */
/** @import { Group, Item, PageData, Route, Verdict } from "./types.js" */
import { Decisions } from "./decisions.js";
import { byId, count, fill } from "./dom.js";
import { nextMatch, Queue } from "./queue.js";

export const PAST = { accept: "accepted", reject: "rejected", skip: "skipped" };

/** A group of one opens on its shot. @param {Group} group @returns {Route} */
export const routeTo = (group) =>
  group.items.length > 1 ? { view: "group", group: group.id } : { view: "shot", key: group.items[0].key };

export class Review {
  /** @type {Route} */
  route = { view: "overview" };
  /** The decisions are written and the server has stopped. */
  applied = false;
  #draw;

  /** @param {PageData} data @param {() => void} draw */
  constructor(data, draw) {
    this.data = data;
    this.queue = new Queue(data);
    this.decisions = new Decisions(data.id);
    this.#draw = draw;
  }

  /** The group that the route is in. */
  get group() {
    const { route, queue } = this;
    if (route.view === "finish") return undefined;
    return route.view === "shot" ? queue.groupOf(route.key) : queue.group(route.group);
  }

  /** @param {Route} route */
  go(route) {
    this.route = this.applied ? { view: "finish" } : route;
    // The filter, or an old link, may have left nothing there.
    if (this.route.view !== "finish" && !this.group) {
      this.route = { view: "overview", group: this.queue.groups[0]?.id };
    }
    this.#draw();
  }

  /** @param {number} step */
  neighbour(step) {
    const { groups } = this.queue;
    return this.group && groups[groups.indexOf(this.group) + step];
  }

  /** @param {number} step */
  openNeighbour(step) {
    const group = this.neighbour(step);
    if (group) this.go(routeTo(group));
  }

  /** @param {string} message */
  say(message) {
    const toast = byId("toast");
    fill(toast, message);
    for (const animation of toast.getAnimations()) animation.cancel();
    toast.animate({ opacity: [1, 1, 0], offset: [0, 0.9, 1] }, 1500 + message.length * 40);
  }

  /**
   * Decides on the open items, so that a decision on a group leaves single ones standing.
   * When none is open, the reviewer has changed their mind about all of them.
   * @param {Item[]} items @param {Verdict} verdict @returns {boolean} Whether to move on.
   */
  decide(items, verdict) {
    const decidable = items.filter((item) => item.decidable);
    const undecided = decidable.filter((item) => (this.decisions.verdict(item) ?? "skip") === "skip");
    const chosen = undecided.length ? undecided : decidable;
    if (!chosen.length) {
      if (verdict !== "skip") this.say(items[0].obstacle ?? "There is nothing to decide here.");
      return verdict === "skip";
    }
    this.decisions.decide(chosen, verdict, this.route);
    this.say(`${count(chosen.length, "shot")} ${PAST[verdict]}`);
    return true;
  }

  /** Goes on to the next open decision, or to the end. */
  advance() {
    const { group, route, queue, decisions } = this;
    if (!group) return;
    /** @param {Item} item */
    const isOpen = (item) => decisions.isOpen(item);
    const current = route.view === "shot" && group.items.find((item) => item.key === route.key);
    const sibling = current && nextMatch(group.items, current, isOpen);
    const next = nextMatch(queue.groups, group, ({ items }) => items.some(isOpen));
    if (sibling) this.go({ view: "shot", key: sibling.key });
    else if (next) this.go(route.view === "overview" ? { view: "overview", group: next.id } : routeTo(next));
    else if (queue.items.some(isOpen)) {
      this.say("All that the filter shows is decided. Clear it to see the rest.");
      this.go({ view: "overview", group: group.id });
    } else this.go({ view: "finish" });
  }

  /** The three actions that decide on what `items` gives. @param {() => Item[]} items @param {string} suffix */
  deciding(items, suffix = "") {
    /** @param {Verdict} verdict */
    const action = (verdict) => () => {
      if (items().length && this.decide(items(), verdict)) this.advance();
    };
    const verdicts = /** @type {Verdict[]} */ (Object.keys(PAST));
    return Object.fromEntries(verdicts.map((verdict) => [verdict + suffix, action(verdict)]));
  }

  undo() {
    if (this.applied) return;
    const step = this.decisions.undo();
    this.say(step ? `Undone for ${count(step.earlier.length, "shot")}` : "There is nothing to undo.");
    if (step) this.go(step.route);
  }
}
