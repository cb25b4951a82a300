/** Starts the page: joins the views to the keys, the buttons and the address bar. */
/** @import { Actions, View } from "./types.js" */
import { readAddress, writeAddress } from "./address.js";
import { byId, fill } from "./dom.js";
import { header } from "./header.js";
import { actionOf, legend } from "./keymap.js";
import { Review } from "./review.js";
import { recall, remember } from "./storage.js";
import { finishView } from "./views/finish.js";
import { groupView } from "./views/group.js";
import { overview } from "./views/overview.js";
import { shotView } from "./views/shot.js";
import { sidebar } from "./views/sidebar.js";

const root = document.documentElement;
const main = byId("main");
const help = /** @type {HTMLDialogElement} */ (byId("help"));
const review = new Review(JSON.parse(byId("data").textContent ?? ""), draw);
const bar = header(review);
const side = sidebar(review);
const views = {
  overview: overview(review),
  group: groupView(review),
  shot: shotView(review),
  finish: finishView(review),
};

/** @type {Actions} What a key does where the view has no use of its own for it. */
const everywhere = {
  undo: () => review.undo(),
  finish: () => review.go({ view: "finish" }),
  home: () => review.go({ view: "overview", group: review.group?.id }),
  nextGroup: () => review.openNeighbour(1),
  previousGroup: () => review.openNeighbour(-1),
  filter: bar.focusFilter,
  note() {
    const { route, group } = review;
    if (!group) return;
    review.go({ view: "shot", key: ("key" in route && route.key) || group.items[0].key });
    views.shot.actions.note();
  },
  help: () => help.showModal(),
  theme() {
    const dark =
      (root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
    root.dataset.theme = dark ? "light" : "dark";
    remember("theme", root.dataset.theme);
  },
};

function draw() {
  const { route, group } = review;
  /** @type {View} */
  const view = views[route.view];
  if (!view.element.isConnected) fill(main, view.element);
  byId("queue").hidden = route.view === "overview" || route.view === "finish";
  view.show(route);
  if (!byId("queue").hidden) side.show();
  bar.show();
  writeAddress(route);
  fill(byId("whereabouts"), ("key" in route && route.key) || group?.title);
  if (document.activeElement === document.body) focusView();
}

/** A list takes the focus, so that Page Down and Space scroll it. */
function focusView() {
  /** @type {HTMLElement} */ (main.querySelector(".scroller") ?? main).focus({ preventScroll: true });
}

/** @param {string | undefined} name */
const actionNamed = (name) => name && (views[review.route.view].actions[name] ?? everywhere[name]);

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (help.open || event.isComposing) return;
  if (target.matches("textarea, select, input:not([type=range])")) {
    const leaves = event.key === "Escape" || (event.key === "Enter" && target.matches("input"));
    if (leaves) {
      event.preventDefault();
      focusView();
    }
    return;
  }
  if (event.key === "Enter" && target.matches("button, a")) return;
  if (event.key.startsWith("Arrow") && target.matches("input, .facts")) return;
  const action = actionNamed(actionOf(event));
  if (action) {
    event.preventDefault();
    action();
  }
});

addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("[data-action]");
  const action = actionNamed(button?.getAttribute("data-action") ?? undefined);
  if (!action) return;
  // After a click with the mouse, Enter must not press the same button again.
  if (event.detail) focusView();
  action();
});

// A list that was opened with the mouse hands the keys back, or the next `a` would pick "All modes".
let usedMouse = false;
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, () => {
    usedMouse = type === "pointerdown";
  });
}
byId("filter").addEventListener("change", ({ target }) => {
  if (usedMouse && target instanceof HTMLSelectElement) focusView();
});

addEventListener("popstate", () => review.go(readAddress()));
addEventListener("storage", () => {
  review.decisions.load();
  review.go(review.route);
});
addEventListener("beforeunload", (event) => {
  if (review.decisions.unsaved && !review.applied) event.preventDefault();
});

root.dataset.theme = recall("theme") ?? "";
fill(byId("legend"), ...legend());
fill(byId("queue"), side.element);
review.go(readAddress());
