/** What the reviewer has decided and noted so far. Nothing here touches a baseline. */
/** @import { Item, Route, Verdict } from "./types.js" */
import { makeRoomFor, recall, remember } from "./storage.js";

/** @typedef {{ route: Route, earlier: [string, Verdict | undefined][] }} Step */

export class Decisions {
  /** @type {Map<string, Verdict>} */
  #verdicts = new Map();
  /** @type {Map<string, string>} */
  #notes = new Map();
  /** @type {Step[]} */
  #steps = [];
  #run;
  /** The last change could not be stored, so a reload would lose it. */
  unsaved = false;

  /** @param {string} run */
  constructor(run) {
    this.#run = run;
    this.load();
  }

  load() {
    const stored = recall(this.#run);
    this.#verdicts = new Map(stored?.verdicts);
    this.#notes = new Map(stored?.notes);
    this.#steps = stored?.steps ?? [];
  }

  #save() {
    makeRoomFor(this.#run);
    const record = { verdicts: [...this.#verdicts], notes: [...this.#notes], steps: this.#steps.slice(-50) };
    this.unsaved = !remember(this.#run, record);
  }

  /** @param {Item} item */
  verdict(item) {
    return item.decidable ? this.#verdicts.get(item.key) : undefined;
  }

  /** @param {Item} item */
  isOpen(item) {
    return item.decidable && !this.#verdicts.has(item.key);
  }

  /** @param {Item[]} items */
  tally(items) {
    const tally = { accept: 0, reject: 0, skip: 0, open: 0 };
    for (const item of items) if (item.decidable) tally[this.#verdicts.get(item.key) ?? "open"]++;
    return tally;
  }

  /** @param {Item[]} items @param {Verdict} verdict @param {Route} route Where undoing it leads. */
  decide(items, verdict, route) {
    this.#steps.push({ route, earlier: items.map(({ key }) => [key, this.#verdicts.get(key)]) });
    for (const { key } of items) this.#verdicts.set(key, verdict);
    this.#save();
  }

  undo() {
    const step = this.#steps.pop();
    for (const [key, verdict] of step?.earlier ?? []) {
      if (verdict) this.#verdicts.set(key, verdict);
      else this.#verdicts.delete(key);
    }
    this.#save();
    return step;
  }

  /** @param {Item} item */
  note(item) {
    return this.#notes.get(item.key) ?? "";
  }

  /** @param {Item} item @param {string} text */
  setNote(item, text) {
    if (text.trim()) this.#notes.set(item.key, text);
    else this.#notes.delete(item.key);
    this.#save();
  }
}
