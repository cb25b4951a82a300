/** The stages of the shots on screen, with the controls for how they are compared. */
/** @import { Actions, Comparison, Item } from "../types.js" */
import { clamp, fill, h, set } from "../dom.js";
import { keyButton, signButton } from "../keymap.js";
import { Stage } from "../stage.js";
import { recall, remember } from "../storage.js";

/** @type {Record<Comparison, string>} */
const COMPARISONS = { side: "Side by side", swipe: "Swipe", onion: "Onion", blink: "Blink", diff: "Diff" };
const PAN_STEP = 80;

export function lens() {
  /** @type {Comparison} */
  let comparison = recall("comparison") ?? "side";
  /** @type {Item[]} */
  let items = [];
  /** @type {Stage[]} */
  let stages = [];

  const element = h("div", { class: "stages with-boxes" });
  const zoom = h("span", { class: "zoom" });
  const tabs = Object.entries(COMPARISONS).map(([action, label]) => keyButton(action, label));
  const boxes = set(keyButton("boxes", "Boxes", "quiet"), { "aria-pressed": "true" });
  const input = () => blend(slider.valueAsNumber / 100);
  const slider = h("input", { type: "range", "aria-label": "From before to after", input });
  const controls = [
    h("div", { class: "tabs", role: "group", "aria-label": "Comparison" }, ...tabs),
    slider,
    h("span", { class: "spacer" }),
    boxes,
    h("div", { class: "zooming" }, signButton("zoomOut"), zoom, signButton("zoomIn")),
    keyButton("fit", "Fit", "quiet"),
  ];

  /** @param {number} share How much of the second image shows. */
  function blend(share) {
    slider.valueAsNumber = clamp(share, 0, 1) * 100;
    element.style.setProperty("--blend", String(slider.valueAsNumber / 100));
  }

  const resetBlend = () => blend(comparison === "swipe" ? stages[0].swipeStart : 0.5);

  function draw() {
    const onMove = () => fill(zoom, `${Math.round(stages[0].camera.scale * 100)}%`);
    stages = items.map((item) => new Stage(item, comparison, { onMove, onSwipe: blend }));
    const columns = stages.map(({ element }, i) =>
      h("div", { class: "column" }, items.length > 1 && h("h2", {}, items[i].mode), element),
    );
    fill(element, ...columns);
    element.classList.remove("held");
    for (const tab of tabs) set(tab, { "aria-pressed": String(tab.dataset.action === comparison) });
    slider.hidden = comparison !== "swipe" && comparison !== "onion";
    fit();
  }

  function fit() {
    for (const stage of stages) stage.measure();
    for (const stage of stages) stage.fit();
  }

  /** A new comparison keeps the place that the reviewer had zoomed to. @param {Comparison} chosen */
  function compareBy(chosen) {
    const cameras = stages.map((stage) => stage.camera);
    const fitted = stages.map((stage) => {
      const { camera } = stage;
      stage.fit();
      return JSON.stringify(camera) === JSON.stringify(stage.camera);
    });
    comparison = chosen;
    remember("comparison", chosen);
    draw();
    for (const [i, stage] of stages.entries()) if (!fitted[i]) stage.moveTo(cameras[i]);
    resetBlend();
  }

  /** In a blink, this stops on one image. @param {number} direction */
  const shift = (direction) => () => {
    element.classList.add("held");
    blend(slider.valueAsNumber / 100 + direction * (comparison === "blink" ? 1 : 0.1));
  };
  /** @param {(stage: Stage) => void} action */
  const onEach = (action) => () => stages.forEach(action);
  const names = /** @type {Comparison[]} */ (Object.keys(COMPARISONS));
  /** @type {Actions} */
  const actions = {
    ...Object.fromEntries(names.map((name) => [name, () => compareBy(name)])),
    towardsBefore: shift(-1),
    towardsAfter: shift(1),
    boxes: () => set(boxes, { "aria-pressed": String(element.classList.toggle("with-boxes")) }),
    zoomIn: onEach((stage) => stage.zoom(1)),
    zoomOut: onEach((stage) => stage.zoom(-1)),
    fit,
    whole: onEach((stage) => stage.fitPage()),
    panLeft: onEach((stage) => stage.pan(-PAN_STEP, 0)),
    panRight: onEach((stage) => stage.pan(PAN_STEP, 0)),
    panUp: onEach((stage) => stage.pan(0, -PAN_STEP)),
    panDown: onEach((stage) => stage.pan(0, PAN_STEP)),
  };
  new ResizeObserver(() => element.isConnected && fit()).observe(element);

  return {
    element,
    controls,
    actions,
    /** @param {Item[]} shown */
    show(shown) {
      items = shown;
      draw();
      resetBlend();
    },
    /** @param {Item} item @param {number} index */
    showRegion: (item, index) => stages[items.indexOf(item)].showRegion(index),
  };
}
