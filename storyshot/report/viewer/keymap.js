/** The one key map. It feeds the bindings, the hints on buttons and the `?` dialog. */
import { h, svg } from "./dom.js";

/** @type {Record<string, Record<string, [keys: string[], label: string]>>} */
const KEY_MAP = {
  Decide: {
    accept: [["a"], "Accept the group or shot"],
    reject: [["r"], "Reject it"],
    skip: [["s"], "Skip it"],
    acceptGroup: [["A"], "Accept the rest of the group"],
    rejectGroup: [["R"], "Reject the rest of the group"],
    skipGroup: [["S"], "Skip the rest of the group"],
    exclude: [["x"], "Reject the marked shot"],
    undo: [["u"], "Undo"],
    note: [["c"], "Write a note"],
    finish: [["f"], "Finish"],
  },
  Move: {
    nextGroup: [["ArrowDown", "j"], "Next group"],
    previousGroup: [["ArrowUp", "k"], "Previous group"],
    nextShot: [["ArrowRight", "l"], "Next shot"],
    previousShot: [["ArrowLeft", "h"], "Previous shot"],
    open: [["Enter"], "Open what is marked"],
    back: [["Escape"], "Back"],
    filter: [["/"], "Filter"],
    live: [["o"], "Open the live story"],
    theme: [["t"], "Light or dark"],
    help: [["?"], "These keys"],
  },
  Compare: {
    side: [["1"], "Side by side"],
    swipe: [["2"], "Swipe"],
    onion: [["3"], "Onion skin"],
    blink: [["4"], "Blink"],
    diff: [["5"], "Diff overlay"],
    towardsBefore: [[","], "More of before"],
    towardsAfter: [["."], "More of after"],
    modes: [["m"], "All modes of the story"],
    boxes: [["b"], "Boxes around regions"],
  },
  Zoom: {
    nextRegion: [["n"], "Next region"],
    previousRegion: [["p"], "Previous region"],
    zoomIn: [["+", "="], "Zoom in"],
    zoomOut: [["-"], "Zoom out"],
    fit: [["0"], "Fit the content"],
    whole: [["w"], "Fit the whole page"],
    panLeft: [["Shift+ArrowLeft"], "Pan left"],
    panRight: [["Shift+ArrowRight"], "Pan right"],
    panUp: [["Shift+ArrowUp"], "Pan up"],
    panDown: [["Shift+ArrowDown"], "Pan down"],
  },
};

const BINDINGS = Object.fromEntries(Object.values(KEY_MAP).flatMap(Object.entries));
const ACTIONS = new Map(
  Object.entries(BINDINGS).flatMap(([action, [keys]]) => keys.map((/** @type {string} */ k) => [k, action])),
);
/** @type {Record<string, string>} */
const CAPS = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

/** @param {string} key */
function cap(key) {
  const name = key.replace("Shift+", "");
  const shifted = name !== key || /^[A-Z]$/.test(key);
  return (shifted ? "⇧" : "") + (CAPS[name] ?? (name.length === 1 ? name.toUpperCase() : name));
}

/** @param {KeyboardEvent} event @returns {string | undefined} */
export function actionOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  let key = event.key;
  if (event.shiftKey && key.startsWith("Arrow")) key = `Shift+${key}`;
  // Caps Lock must not turn a decision on one shot into a decision on its group.
  else if (/^[a-z]$/i.test(key)) key = event.shiftKey ? key.toUpperCase() : key.toLowerCase();
  const action = ACTIONS.get(key);
  // A held key may race through shots, but never through decisions.
  return event.repeat && action && action in KEY_MAP.Decide ? undefined : action;
}

/** @param {string} action */
export const hint = (action) => h("kbd", { "aria-hidden": "true" }, cap(BINDINGS[action][0][0]));

/** A button that does what its key does. @param {string} action @param {string} label @param {string} kind */
export function keyButton(action, label, kind = "") {
  const attributes = { type: "button", class: kind, "data-action": action, title: BINDINGS[action][1] };
  return h("button", attributes, h("span", {}, label), hint(action));
}

const ICONS = {
  back: "M13 8H3m4-4L3 8l4 4",
  previousShot: "M10 4 6 8l4 4",
  nextShot: "m6 4 4 4-4 4",
  zoomIn: "M4 8h8M8 4v8",
  zoomOut: "M4 8h8",
  theme: "M13.5 9.5a5.7 5.7 0 1 1-7-7 5.3 5.3 0 0 0 7 7Z",
  help: "M5.5 5.5A2.5 2.5 0 1 1 9 7.8c-.7.3-1 .9-1 1.7M8 12.5v.1",
};

/** The same, with only an icon. @param {keyof typeof ICONS} action */
export function signButton(action) {
  const [[key], label] = BINDINGS[action];
  const names = { title: `${label} (${cap(key)})`, "aria-label": label };
  const icon = svg("svg", { class: "icon", viewBox: "0 0 16 16" }, svg("path", { d: ICONS[action] }));
  return h("button", { type: "button", class: "sign", "data-action": action, ...names }, icon);
}

export function legend() {
  return Object.entries(KEY_MAP).map(([heading, bindings]) => {
    const rows = Object.values(bindings).flatMap(([keys, label]) => [
      h("dt", {}, label),
      h("dd", {}, ...keys.map((key) => h("kbd", {}, cap(key)))),
    ]);
    return h("section", {}, h("h3", { class: "topic" }, heading), h("dl", {}, ...rows));
  });
}
