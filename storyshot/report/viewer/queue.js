/** The run's shots in groups, as far as the filter lets them through. */
/** @import { Group, Item, PageData, Status } from "./types.js" */

/** @param {PageData} data */
function itemsByKey(data) {
  const done = new Set(data.done);
  const obstacles = new Map(Object.entries(data.obstacles));
  /** @type {Map<string, Item>} */
  const items = new Map();
  for (const shot of data.shots) {
    const facts = { obstacle: obstacles.get(shot.key), done: done.has(shot.key), decidable: false };
    items.set(shot.key, Object.assign(shot, facts));
  }
  for (const item of items.values()) {
    const origin = items.get(item.moved_from ?? "");
    if (item.status === "new" && origin?.status === "removed") {
      item.origin = origin;
      item.done &&= origin.done;
    }
    const isOpen = ["changed", "new", "removed"].includes(item.status) || Boolean(item.outdated);
    item.decidable = isOpen && !item.obstacle && !item.done;
  }
  for (const { origin } of items.values()) if (origin) items.delete(origin.key);
  return items;
}

/** @param {PageData} data @param {Map<string, Item>} items @returns {Group[]} */
function allGroups(data, items) {
  const grouped = new Set(data.groups.flatMap((group) => group.keys));
  const rest = Map.groupBy(
    [...items.values()].filter((item) => !grouped.has(item.key)),
    ({ status, notes, findings }) => (status === "passed" && (notes || findings) ? "noted" : status),
  );
  /** @type {[Status | "noted", Status, string][]} */
  const quiet = [
    ["noted", "passed", "Unchanged, with notes or findings"],
    ["passed", "passed", "Unchanged"],
    ["skipped", "skipped", "Skipped on purpose"],
  ];
  return [
    ...data.groups.map(({ keys, ...group }) => ({
      ...group,
      items: keys.flatMap((k) => items.get(k) ?? []),
    })),
    ...quiet.map(([id, status, title]) => ({ id: `~${id}`, status, title, items: rest.get(id) ?? [] })),
  ].filter((group) => group.items.length);
}

export class Queue {
  /** @type {Group[]} */
  groups = [];
  /** @type {Map<string, Group>} */
  #groupOf = new Map();
  #all;
  #stories;

  /** @param {PageData} data */
  constructor(data) {
    this.#all = allGroups(data, itemsByKey(data));
    this.items = this.#all.flatMap((group) => group.items);
    this.statuses = Map.groupBy(this.#all, (group) => group.status);
    this.#stories = Map.groupBy(this.items, (item) => item.story);
    this.filter({ text: "", mode: "", status: "" });
  }

  /** @param {{ text: string, mode: string, status: string }} filter */
  filter({ text, mode, status }) {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    /** @param {Item} item @param {Group} group */
    const mentions = ({ key, title, name, file, error, moved_from, causes = [] }, group) => {
      const said = [key, title, name, file, error, moved_from, group.title, ...causes]
        .join(" ")
        .toLowerCase();
      return words.every((word) => said.includes(word));
    };
    /** @param {Item} item @param {Group} group */
    const matches = (item, group) =>
      (!mode || item.mode === mode) &&
      (!status || group.status === status) &&
      (!words.length || mentions(item, group));
    this.groups = this.#all
      .map((group) => ({ ...group, items: group.items.filter((item) => matches(item, group)) }))
      .filter((group) => group.items.length);
    this.#groupOf = new Map(this.groups.flatMap((group) => group.items.map((item) => [item.key, group])));
  }

  /** @param {string | undefined} id */
  group(id) {
    return this.groups.find((group) => group.id === id);
  }

  /** @param {string} key */
  groupOf(key) {
    return this.#groupOf.get(key);
  }

  /** Every mode of the item's story, whatever the filter. @param {Item} item */
  modesOf(item) {
    return (this.#stories.get(item.story) ?? []).toSorted((a, b) => a.mode.localeCompare(b.mode));
  }
}

/**
 * The first match after `current`, going round at the end.
 * @template T @param {T[]} list @param {T} current @param {(entry: T) => boolean} wanted
 */
export function nextMatch(list, current, wanted) {
  const start = list.indexOf(current) + 1;
  return list.slice(start).find(wanted) ?? list.slice(0, start).find(wanted);
}
