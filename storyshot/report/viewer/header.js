/** The bar above every view: the filter, the progress and the way to the end. */
/** @import { Review } from "./review.js" */
import { byId, fill, h, number } from "./dom.js";
import { keyButton, signButton } from "./keymap.js";

/** @param {string} label @param {string} all @param {[value: string, label: string][]} options */
const select = (label, all, options) =>
  h(
    "select",
    { "aria-label": label },
    ...[["", all], ...options].map(([value, text]) => h("option", { value }, text)),
  );

/** @param {Review} review */
export function header(review) {
  const { data, queue, decisions } = review;
  const text = h("input", { type: "search", placeholder: "Filter ( / )", "aria-label": "Filter by text" });
  const modes = [...new Set(data.shots.map((shot) => shot.mode))].sort();
  const mode = select(
    "Filter by mode",
    "All modes",
    modes.map((name) => [name, name]),
  );
  const status = select(
    "Filter by status",
    "All statuses",
    [...queue.statuses].map(([name, groups]) => [
      name,
      `${name} (${number(groups.flatMap((g) => g.items).length)})`,
    ]),
  );
  fill(byId("filter"), text, mode, status);
  byId("filter").addEventListener("input", () => {
    queue.filter({ text: text.value, mode: mode.value, status: status.value });
    review.go(review.route);
  });

  const parts = { accept: h("i", { class: "accept" }), reject: h("i", { class: "reject" }), skip: h("i") };
  const label = h("span");
  const progress = h("div", { class: "progress" }, label, h("div", {}, ...Object.values(parts)));
  const finish = keyButton("finish", "Finish");
  fill(byId("controls"), progress, finish, signButton("theme"), signButton("help"));

  function show() {
    const { open, ...decided } = decisions.tally(queue.items);
    const total = open + decided.accept + decided.reject + decided.skip;
    progress.hidden = !total;
    fill(label, `${number(total - open)} of ${number(total)} decided`);
    for (const verdict of /** @type {(keyof typeof parts)[]} */ (Object.keys(parts))) {
      parts[verdict].style.width = `${(100 * decided[verdict]) / (total || 1)}%`;
    }
  }

  return { show, focusFilter: () => text.focus() };
}
